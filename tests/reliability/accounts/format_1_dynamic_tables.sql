-- Release 0.1.0 ran this to make format_1_dynamic_tables.duckdb.xz, with clock="2026-01-05 09:00:00".
-- Each dynamic table reads the view of its name, and has changes that it has not yet seen.
create table customers (id int, name text, tier text collate 'en-ci');
create table orders (id int, customer_id int, amount number(10, 2), weight float, placed timestamp_tz, doc variant);
insert into customers select seq4(), 'c' || seq4(), iff(seq4() % 3 = 0, 'gold', 'plain') from table(generator(rowcount => 40));
insert into orders
    select n, nullif(n % 45, 7), iff(n % 11 = 0, null, n * 1.25), n / 4,
        dateadd(hour, n * 5, '2026-01-01 00:00:00 +02:00'::timestamp_tz), parse_json('{"tags": [' || n % 4 || ', "x"]}')
    from (select seq4() as n from table(generator(rowcount => 200)));

create view filtered_query as select id, amount / 3 as third, placed, doc from orders where id % 2 = 0;
create view joined_query as select o.id, o.amount, c.name from orders o join customers c on c.id = o.customer_id;
create view outer_joined_query as select o.id, c.name from orders o full join customers c on c.id = o.customer_id;
create view summed_query as
    select c.name, sum(amount) as total, count(*) as orders, avg(amount) as mean
    from orders o left join customers c on c.id = o.customer_id group by 1;
create view overall_query as select count(amount) as priced, sum(amount) as total from orders;
create view busy_query as select customer_id, count(*) as orders from orders group by 1 having count(*) > 4;
create view daily_query as select date_trunc(day, placed) as day, max(weight) as heaviest from orders group by 1;
create view by_float_query as select weight, doc, count(*) as orders from orders group by 1, 2;
create view tiers_query as select distinct id % 20 as part, tier from customers;
create view latest_query as
    select customer_id, id from orders qualify row_number() over (partition by customer_id order by id desc) = 1;
create view united_query as select id, 'order' as kind from orders union all select id, name from customers;
create view flattened_query as select id, f.index, f.value from orders, lateral flatten(doc:tags) f;

create dynamic table filtered target_lag = '1 minute' warehouse = wh refresh_mode = incremental as select * from filtered_query;
create dynamic table joined target_lag = '1 minute' warehouse = wh refresh_mode = incremental as select * from joined_query;
create dynamic table outer_joined target_lag = '1 minute' warehouse = wh refresh_mode = incremental as select * from outer_joined_query;
create dynamic table summed target_lag = '1 minute' warehouse = wh refresh_mode = incremental as select * from summed_query;
create dynamic table overall target_lag = '1 minute' warehouse = wh refresh_mode = incremental as select * from overall_query;
create dynamic table busy target_lag = '1 minute' warehouse = wh refresh_mode = incremental as select * from busy_query;
create dynamic table daily target_lag = '1 minute' warehouse = wh refresh_mode = incremental as select * from daily_query;
create dynamic table by_float target_lag = '1 minute' warehouse = wh refresh_mode = incremental as select * from by_float_query;
create dynamic table tiers target_lag = '1 minute' warehouse = wh refresh_mode = incremental as select * from tiers_query;
create dynamic table latest target_lag = '1 minute' warehouse = wh refresh_mode = incremental as select * from latest_query;
create dynamic table united target_lag = '1 minute' warehouse = wh refresh_mode = incremental as select * from united_query;
create dynamic table flattened target_lag = '1 minute' warehouse = wh refresh_mode = incremental as select * from flattened_query;

create view chained_query as select name, count(*) as orders, sum(amount) as total from joined_query group by 1;
create dynamic table chained target_lag = '1 minute' warehouse = wh refresh_mode = incremental
    as select name, count(*) as orders, sum(amount) as total from joined group by 1;
create view rebuilt_query as select id from orders order by id desc limit 3;
create dynamic table rebuilt target_lag = '1 minute' warehouse = wh refresh_mode = full as select * from rebuilt_query;

update orders set amount = 1 where id = 2;
call system$advance_time('2 minutes');
create stream summed_changes on dynamic table summed;
create stream joined_changes on dynamic table joined;

update orders set amount = amount + 1 where id = 4;
delete from orders where id = 199;
