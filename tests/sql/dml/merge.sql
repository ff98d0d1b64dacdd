
-- Documented: an UPDATE clause leaves the columns that it does not set, NULLs included, as they were.
create table keeps (k int, n int, note text, doc variant, seen timestamp_tz, huge number(38, 0));
insert into keeps select $1, 0, $2, parse_json($3), $4::timestamp_tz, $5 from values
    (1, 'one', '[1]', '2026-01-01 10:00 +02:00', 1e30), (2, null, null, null, null), (3, 'three', '3', null, 3);
begin;
update keeps set note = 'uno' where k = 1;
merge into keeps using (select $1 as k from values (1), (2), (3), (4)) s on keeps.k = s.k
    when matched and s.k = 3 then delete
    when matched then update set n = s.k * 10
    when not matched then insert (k, n, note, huge) values (s.k, 0, 'new', s.k);
--> 1 | 2 | 1
commit;
select k, n, note, doc[0]::int, to_char(seen, 'HH24 TZH'), length(huge::text) from keeps order by k;
--> 1 | 10 | uno | 1 | 10 +02 | 31
--> 2 | 20 | NULL | NULL | NULL | NULL
--> 4 | 0 | new | NULL | NULL | 1

-- Inferred: the same holds when the rows are many, and a stream sees each of them change.
create table many as select seq4() as k, 0 as n, 'row ' || seq4() as note from table(generator(rowcount => 110000));
create stream many_changes on table many;
merge into many using (select k + 1 as k from many) s on many.k = s.k
    when matched then update set n = 1
    when not matched then insert values (s.k, 2, 'row ' || s.k);
--> 1 | 109999
select metadata$action, n, count(*), count_if(note = 'row ' || k) from many_changes group by all order by 1, 2;
--> DELETE | 0 | 109999 | 109999
--> INSERT | 1 | 109999 | 109999
--> INSERT | 2 | 1 | 1

-- Inferred: one row of the source may change any number of rows, and each changes once.
create or replace stream many_changes on table many;
merge into many using (select 1 as n) s on many.n = s.n when matched then update set n = many.n + 4;
--> 109999
select metadata$action, n, count(*), count_if(note = 'row ' || k) from many_changes group by all order by 1, 2;
--> DELETE | 1 | 109999 | 109999
--> INSERT | 5 | 109999 | 109999
