-- Inferred: a query's answer cannot depend on whether its text was run before. The plan of a text that is
-- repeated is kept, so each case runs one text twice, changes one thing, and runs it again.

create table items as select 1::int as id, 'former' as note;
select * from items;
select * from items;
insert into items values (2, 'second');
delete from items where id = 1;
select * from items;
--> 2 | second

-- Rows that another session has yet to commit, and a value that needs more digits.
select sum(id * 2) from items;
select sum(id * 2) from items;
--@ session other
begin;
update items set id = 9000000000000000000;
select sum(id * 2) from items;
--> 18000000000000000000
--@ session main
select sum(id * 2) from items;
--> 4
--@ session other
rollback;
--@ session main
select sum(id * 2) from items;
--> 4

-- What the name stands for.
alter table items drop column note;
select * from items;
--> 2
create temporary table items as select 'temporary' as id;
select * from items;
--> temporary
--@ session other
select * from items;
--> 2
--@ session main
drop table items;
select * from items;
create database elsewhere;
select * from items;
--! 002003 does not exist
use database db;

-- A view below it.
create view shown as select id from items;
select id + 1 from shown;
select id + 1 from shown;
create or replace view shown as select id * 10 as id from items;
select id + 1 from shown;
--> 21

-- Parameters, variables and the session.
select dayofweek('2026-01-04'::date);
select dayofweek('2026-01-04'::date);
alter session set week_start = 7;
select dayofweek('2026-01-04'::date);
--> 1
set wanted = 1;
select $wanted;
select $wanted;
set wanted = 2;
select $wanted;
--> 2

-- A policy that is set later.
select * from items;
create row access policy nobody as (id int) returns boolean -> false;
alter table items add row access policy nobody on (id);
select * from items;
--> (no rows)
alter table items drop row access policy nobody;

-- The privileges of whoever runs it.
create role visitor;
grant role visitor to role accountadmin;
grant usage on database db to role visitor;
grant usage on schema public to role visitor;
select * from items;
select * from items;
use role visitor;
use secondary roles none;
select * from items;
--! 002003 does not exist or not authorized
