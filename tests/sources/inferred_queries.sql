-- Each case is some tables that exist, and then queries. The nth is the model m<n>. Tables in RAW are inferred.
-- A query that is marked as a test must find no rows, and any other must find some.

-- case: stars across models
select * from raw.orders;
select * exclude (secret) rename (total as amount), 1 as one from m1;
select amount * 2 as twice, "Order Date"::date as day, one from m2 where region = 'north';

-- case: stars in a union
select 'web' as origin, * from raw.web union all select 'shop', * from raw.shop;
select b::date as b, a + 1 as a from m1 where origin = 'shop' and c;
select z, a from raw.shop;

-- case: a star facing a list
select 1 as id, current_date as day, 'x' as label union all select * from raw.more;
select * from m1 where id > 1;

-- case: a chain of filters and joins
select * from raw.orders where status = 'paid' and not is_test and amount between 5000 and 5001;
select o.*, c.country from m1 o join raw.customers c on c.id = o.customer_id and c.shop = o.shop
where lower(trim(c.country)) in ('fr', 'de') and c.deleted_at is null;
select m2.id from m2 left join raw.refunds r on r.order_id = m2.id where r.reason like '%late%post%' and m2.id = 4711;

-- case: models that want different values
select * from raw.events where kind = 'a' and level = 1 and not hidden;
select * from raw.events where kind = 'b' and level = 2 and hidden;
select * from raw.events where kind not in ('a', 'b') and level > 900;

-- case: rows with no match
select a.id from raw.a left join raw.b on a.id = b.a_id where b.a_id is null and a.kind = 'k' and a.size = 640;
select id from raw.a where kind = 'j' and size = 641 and not exists (select 1 from raw.b where b.a_id = a.id);

-- case: filters on computed columns
select id, case when code = 7001 then 'big' when code = 7002 then 'small' end as size,
    coalesce(nick, name) as label, iff(flag = 'Y', true, false) as is_on from raw.t;
select * from m1 where size = 'small' and label = 'Ada' and is_on;

-- case: windows of time
select * from raw.t where happened >= dateadd(hour, -3, current_timestamp()) and kind = 'now';
select * from raw.t where happened::date between '2019-03-01' and '2019-03-05' and kind = 'old';
select * from raw.t where datediff(day, happened, current_date) > 2000;
select * from raw.t where date_trunc(month, happened) = date_trunc(month, current_date - interval '40 months');

-- case: periods that have ended
select * from raw.t where kind = 'k' and size = 901;
select * from m1 where date_trunc(year, day) != date_trunc(year, current_date);

-- case: ranges
select * from raw.sales s join raw.prices p on p.sku = s.sku and s.sold > p.since and s.sold < p.until
where s.sold::date = '2021-06-07' and year(p.since) > 0 and year(p.until) > 0;

-- case: text in formats
select to_date(a, 'DD/MM/YYYY'), try_to_number(b), nullif(c, '')::float, to_timestamp(d, 3), to_timestamp(e::int),
    try_cast(f as date), to_timestamp(g / 1000), h::boolean, h::int, i::number(2), j::varchar(3), k::int, k::varchar::timestamp
from raw.t where try_to_number(b) is not null and try_cast(f as date) is not null and to_timestamp(d, 3) > '2020-01-01';

-- case: parts of text
select split_part(request, ' ', 1) as method, split_part(request, ' ', 2) as url,
    split_part(split_part(path, '/', 3), '=', 2)::int as part, substr(name, 9, 2)::int as district,
    regexp_substr(file, 'd(\\d{2})_(\\d{4})\\.txt', 1, 1, 'e', 2)::int as year, parse_ip(address, 'inet'):host as host
from raw.log;
select * from m1 where method = 'POST' and url like any ('%/send', '%/ack') and year > 2000;

-- case: patterns
select * from raw.t where email like '%_@__%.__%' and email not like '% %' and version rlike 'v\\d+\\.\\d+(-rc)?';
select * from raw.t where contains(email, 'needle') and startswith(version, 'beta');

-- case: documents
select payload:customer.id::int as customer_id, payload['kind']::text as kind, line.value:price::number(9, 2) as price,
    parse_json(note):tags[0]::text as tag, json_extract_path_text(extra, 'a.b') as b, get(payload, 'at')::timestamp as at
from raw.events, lateral flatten(payload:lines) line where line.value:sku = 'X-1';
select * from m1 join raw.customers c on c.id = m1.customer_id where kind = 'sale' and price > 500 and tag = 'new' and b = 'c';

-- case: objects that are flattened
select pair.key, pair.value::int as count from raw.t, table(flatten(input => counts)) pair;

-- case: XML
select xmlget(item.value, 'size'):"$"::int as size
from raw.t, lateral flatten(content:"$") item where get(item.value, '@') = 'box' and size is not null;
select xmlget(doc, 'id'):"$"::int as id, xmlget(xmlget(doc, 'owner'), 'name'):"$"::text as name,
    xmlget(doc, 'sent'):"$"::date as sent from raw.u;
select /* test */ * from m2 where id is null or name is null or sent is null;

-- case: a seed's values
create table countries as select * from values ('FR', 'eu', 1), ('JP', 'asia', 2), ('DE', 'eu', 3) v (code, area, rank);
select * from raw.people p join countries born on born.code = p.born_in join countries home on home.code = p.lives_in
where born.area = 'asia' and home.area = 'eu' and home.rank > 1;

-- case: a calendar
create table days as select dateadd(day, seq4(), '2015-01-01'::date) as day, day(day) as of_month from table(generator(rowcount => 900));
select * from raw.t join days on days.day = t.created::date where of_month = 1;

-- case: surrogate keys
select md5(concat(coalesce(shop::text, '-'), '|', coalesce(code::text, '-'))) as key, size from raw.a;
select * from m1 join raw.b on m1.key = md5(concat(coalesce(b.shop::text, '-'), '|', coalesce(b.code::text, '-')))
where m1.size = 512;

-- case: types that only a neighbour shows
select x from raw.a union all select y from raw.b;
select date_trunc(month, x) from m1;
select * from raw.c unpivot (amount for month in (jan, feb)) where amount > 200;

-- case: a name that misleads
select day_of_month + 1, created_at / 1000, is_open = 'Y', upper(order_id) from raw.t where order_id = 'A-1';

-- case: hierarchies, which must not lead from a row to itself
with recursive up as (
    select id, manager_id, name as path from raw.people
    union all select up.id, boss.manager_id, path || boss.name from up join raw.people boss on boss.id = up.manager_id
) select * from up where manager_id is null;
with recursive staff as (select s.code, chief.code as over from raw.staff s left join raw.staff chief on chief.code = s.supervisor),
    down as (select code from staff union all select staff.code from staff join down on staff.over = down.code)
select * from down;
with recursive moves as (select id, coalesce(moved_to, copied_to) as target from raw.issues),
    back as (select id from moves union all select moves.id from moves join back on moves.target = back.id)
select * from back;
select level from raw.parts start with whole_key is null connect by whole_key = prior key;

-- case: USING and recursion
with recursive chain (id, depth) as (
    select id, 0 from raw.nodes where parent is null
    union all select nodes.id, depth + 1 from raw.nodes join chain on nodes.parent = chain.id and depth < 2
) select * from chain;
select id, left_side from (select id, left_side from raw.a) join raw.b using (id) where b.kind = 'k';

-- case: text that is completed before it is read
select (period || '-01')::date, to_date(concat(month, '01'), 'YYYYMMDD'), parse_json('[' || trim(ids, '{}') || ']'),
    split_part(regexp_replace(version, '[^0-9.]'), '.', 2)::int, parse_url(page):host
from raw.t where page like 'http%';
select 1 from raw.t where version = 'none' or page = 'direct' or ids is not null;

-- case: values that would fail the query if they repeated or were zero
select object_agg(name, setting::variant), sum(100 / size), count_if(size = 0),
    avg(fee / round(months_between(end_date, start_date))), (select calendar from raw.firms where parent is null)
from raw.t;

-- case: one document, read as an object and flattened
select zone.value:factor::number(6, 3), inner_zone.key, object_keys(zone.value:groups), doc:title::text
from raw.t, lateral flatten(doc:zones) zone, lateral flatten(zone.value) inner_zone;

-- case: a union that needs a time zone
select created::date as day, created from raw.t union all select null, null::timestamp_tz;

-- case: a flag that is compared with a number
select is_deleted from raw.old where is_deleted = 0 union all select is_deleted from raw.new where not is_deleted;
select won::int from raw.old where won = 1 and won = 'TRUE';

-- case: a time within a name, and an epoch that is read as a date
select to_timestamp(split_part(split_part(file, '/', 3), '.', 1), 'YYYYMMDDHH24MISS')::date, doc:day::date, doc:day::int from raw.t;

-- case: a hierarchy through a flattened list
select name, split(renewals, '|') as next from raw.plans;
with recursive links as (select name, item.value::text as next from m1, lateral flatten(next, outer => true) item),
    chain as (select next from links union all select links.next from chain join links on chain.next = links.name)
select * from chain;

-- case: what tests look for is left out
select * from raw.t where kind = 'a';
select /* test */ * from m1 where amount <= 0 or score not between 1 and 5 or state = 'bad' or weight < 500;
select /* test */ * from m1 where not (ratio > 0 and ratio < 1 and ratio::float = ratio) or email not like '%@%.org';
select /* test */ * from m1 where channel not in ('web', 'shop') or is_broken or happened > current_timestamp;
select /* test */ id from m1 where channel = 'web' and browser is null;
with checked as (select /* test */ (1 = 1 and size >= 200) as ok from m1), bad as (select * from checked where not (ok = true))
select * from bad;

-- case: a test does not undo what its model filters, or take values from another
select * from raw.t where state = 'paid' and amount > 300;
select * from raw.t where state = 'void';
select /* test */ * from m1 where state != 'paid' or amount < 0;
select /* test */ * from (select * from m1 limit 0);
select /* test */ * from m2 where exists (select 1 from m1 where m1.state = m2.state);

-- case: columns that a test keeps in order
select ordered::date as ordered, shipped::date as shipped, arrived::date as arrived, paid + 0 as p, paid, total from raw.t;
select * from m1 where shipped = '2019-05-05';
select /* test */ * from m1 where shipped < ordered or datediff(day, shipped, arrived) < 0 or paid > total;

-- case: a branch of CASE that a test forbids
select case code when 'O' then 'open' when 'F' then 'done' else '?' end as state, coalesce(tier, 'none') as tier from raw.t;
select /* test */ * from m1 where state not in ('open', 'done') or tier = 'none';
select case when code = 'a' then 1 when code = 'b' then 2 end as rank from raw.u;
select /* test */ * from m3 where rank is null;

-- case: shares, ages and narrow types
select price * (1 - discount) as net, datediff(year, birth_date, current_date) as age,
    (home + away)::number(4, 2) as goals,
    (mass / power((height / 100)::number(4, 2), 2))::number(5, 2) as bmi from raw.t;
select /* test */ * from m1 where net < 0 or age < 18;

-- case: functions that take one type
select trunc(a, 1), sin(radians(b)), bitand(c, 1), to_char(d, '999.00'), round(1.5, e), left('abc', f), repeat('x', g),
    to_char(h, 'Mon'), next_day(i, 'mo'), yearofweek(j), time_from_parts(k, l, 0), timestamp_ntz_from_parts(m, n),
    array_cat(o, p), object_delete(q, 'k'), to_number(r, '$999'), to_timestamp(s || ' ' || u), ratio_to_report(v) over ()
from raw.t;
select percentile_cont(0.5) within group (order by a), covar_pop(b, c), skew(d) from raw.u;

-- case: years, epochs and pairs
select to_timestamp(date_part(epoch_second, logged) / 1000) from raw.t;
select * from raw.t where year(day) = 2015;
select * from raw.t where extract(year from day) between 2011 and 2012 and (a, b) in (select a, b from raw.u);

-- case: a value that is read both as a document and as a scalar
select a:size, a::boolean, try_parse_json(b):size, b::boolean, try_parse_json(c), c::boolean from raw.t;

-- case: a version that is matched, and then split
select split_part(regexp_substr(version, '[0-9]+.[0-9]+.[0-9]+'), '.', 3)::int, split_part(version, '.', 3)::int from raw.t;

-- case: a regular expression that must find nothing, and one that must find something
select regexp_substr(title, '[A-Z]+ ONLY') as restriction from raw.t;
select * from m1 where restriction is null;
select * from m1 where restriction is not null;

-- case: places that must overlap
select * from raw.shops s join raw.districts d on st_intersects(s.place, d.outline);
select * from raw.shops s join raw.depots d on st_dwithin(s.place, d.place, 10);

-- case: tests that count the rows of a group
select email, team, seat from raw.t;
select /* test */ email from m1 where email is not null group by email having count(*) > 1;
select /* test */ team, count(distinct seat) as seats from m1 group by 1 having seats >= 2;

-- case: an outer join that must find a row, through a filter
select o.id, p.price from raw.orders o left join (select * from raw.prices where active = 1) p on p.sku = o.sku;
select /* test */ * from m1 where price is null;

-- case: a whole period before this one, within a short window
select * from raw.t where day >= current_date - 7 and date_trunc(week, day) != date_trunc(week, current_date);

-- case: keys that must differ across a union
select id, note from raw.web union all select id, note from raw.shop union all select code, note from raw.phone;
select /* test */ id from m1 group by id having count(*) > 1;

-- case: functions that take only some values
select acos(a), asin(b), factorial(c), base64_decode_string(d)::int, hex_decode_string(e), to_binary(f), parse_xml(g),
    parse_json(base64_decode_string(h)), to_binary(i, 'base64'), to_binary(j, 'utf-8') from raw.t;

-- case: texts of which only the start is read
select substring(regexp_replace(ultimate_parent_account, '<a>'), 0, 15) as parent, left(postal_area, 3) as area from raw.t;
select /* test */ 1 from m1 having least(count(distinct parent), count(distinct area)) < 20;
