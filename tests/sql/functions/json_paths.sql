-- https://docs.snowflake.com/en/user-guide/querying-semistructured and the pages of GET and GET_PATH.
CREATE TABLE docs AS
SELECT PARSE_JSON($${"a": {"B": [10, , {"c": null}]}, "x.y": 1, "q\"\\": 2, "": 3, "*": 4, "0": 5, "~/": 6}$$) AS v;

SELECT v:a.B[0], v:a.b, v['a']['B'][1], v:a:B[2].c, v:a.B[2].c::VARCHAR, v:a.B[3], v:a.B[0].deeper FROM docs;
--> 10 | NULL | NULL | null | NULL | NULL | NULL

-- A key is never read as a path or as an index.
SELECT v:"x.y", v['q"\\'], v[''], v['*'], v['0'], v[0], v:a.B['0'] FROM docs;
--> 1 | 2 | 3 | 4 | 5 | NULL | NULL

SELECT v[column1], v:a.B[column1] FROM docs, VALUES ('x.y'), ('q"\\'), (''), ('*'), ('0'), ('~/'), (NULL) ORDER BY 1;
--> 1 | NULL
--> 2 | NULL
--> 3 | NULL
--> 4 | NULL
--> 5 | NULL
--> 6 | NULL
--> NULL | NULL

SELECT v:a.B[column1], v:a.B[column1::VARIANT], v[column1] FROM docs, VALUES (-1), (0), (1) ORDER BY column1;
--> NULL | NULL | NULL
--> 10 | 10 | NULL
--> NULL | NULL | NULL

SELECT v:a.B[-1] FROM docs;
--! error Invalid extraction path '-1'

SELECT GET_PATH(v, 'a.B[0]'), GET_PATH(v, 'a:"B"[2]'), GET_PATH(v, '"x.y"'), GET_PATH(v, '[''*'']'), GET_PATH(v, NULL) FROM docs;
--> 10 | {"c":null} | 1 | 4 | NULL

SELECT GET_PATH(v, column1) FROM docs, VALUES ('a.B[0]'), ('a.B[1]'), ('a.B.c') ORDER BY column1;
--> NULL
--> 10
--> NULL

SELECT GET_PATH(v, 'a..B') FROM docs;
--! error Invalid extraction path 'a..B'

SELECT GET_IGNORE_CASE({'ab': 1, 'Ab': 2}, 'ab'), GET_IGNORE_CASE({'ab': 1}, 'AB'), GET_IGNORE_CASE({'ab': 1}, 'b');
--> 1 | 1 | NULL

SELECT JSON_EXTRACT_PATH_TEXT(column1, 'k[1]') FROM VALUES ('{"k": [0, "one"]}'), ('{"k": [0, {"z": 1.50}]}'), ('') ORDER BY 1;
--> one
--> {"z":1.5}
--> NULL

SELECT column1:a FROM VALUES ('{"a": 1}');
--! 001044 Invalid argument types for function 'GET'

SELECT v:a.B[0]::INT, COUNT(*) FROM docs GROUP BY v:a.B[0]::INT;
--> 10 | 1

-- Inferred: reading several paths of one document changes neither their values nor which rows can fail.
create or replace table payloads as
select $1 as id, $2 as body from values (1, '{"a": [1, , null], "b": 2}'), (2, 'not json');
select iff(id = 1, parse_json(body):b, null), iff(id = 1, parse_json(body):a[0], null) from payloads order by id;
--> 2 | 1
--> NULL | NULL
select parse_json(body):a[1], parse_json(body):a[2], parse_json(body):a[3] from payloads where id = 1;
--> NULL | null | NULL
select parse_json(body):b, parse_json(body):a[0] from payloads limit 1;
--> 2 | 1
select parse_json(body):b, parse_json(body):a from payloads;
--! 100069 Error parsing JSON
select parse_json(body):b, parse_json(body):a[0]
from payloads, lateral flatten(iff(id = 1, [0], []));
--> 2 | 1

-- Inferred: a document that is a GROUP BY key can be printed and taken apart.
select to_json(id::variant), to_json({'n': id}), parse_url('http://h/?n=' || id):parameters:n, try_parse_json(body):b
from payloads group by id::variant, {'n': id}, parse_url('http://h/?n=' || id):parameters, try_parse_json(body)
order by 1;
--> 1 | {"n":1} | "1" | 2
--> 2 | {"n":2} | "2" | NULL
select parse_url(body):host from payloads where id = 2;
--! 100139 scheme not specified
select parse_url(body):parameters:n from payloads where id = 2;
--! 100139 scheme not specified
