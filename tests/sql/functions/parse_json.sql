-- https://docs.snowflake.com/en/sql-reference/functions/parse_json. Error positions other than that of a
-- duplicate key are inferred.
CREATE TABLE texts (id INT, body VARCHAR);
INSERT INTO texts VALUES
    (1, ' {"b": [1.0, 2.50, "3.0"], "a": null} '), (2, '25e-1'), (3, '0.12345678901234567890'),
    (4, '{bare: ''single'', "t": TRUE}'), (5, '[, 1, undefined, ]'), (6, '[NaN, -Infinity]'), (7, '  '), (8, NULL),
    (9, '123456789012345678901234567890123456789'), (10, '[-0.0, 0.0000001, 007]'), (11, '"\\ud83d\\ude00\\u001f"');

SELECT TO_JSON(PARSE_JSON(body)), TYPEOF(PARSE_JSON(body)), CHECK_JSON(body) FROM texts ORDER BY id;
--> {"a":null,"b":[1,2.5,"3.0"]} | OBJECT | NULL
--> 2.500000000000000e+00 | DOUBLE | NULL
--> 0.1234567890123456789 | DECIMAL | NULL
--> {"bare":"single","t":true} | OBJECT | NULL
--> [undefined,1,undefined,undefined] | ARRAY | NULL
--> [NaN,-Infinity] | ARRAY | NULL
--> NULL | NULL | NULL
--> NULL | NULL | NULL
--> 1.234567890123457e+38 | DOUBLE | NULL
--> [0,0.0000001,7] | ARRAY | NULL
--> "😀\u001F" | VARCHAR | NULL

SELECT TRY_PARSE_JSON(column2), CHECK_JSON(column2) FROM VALUES
    (1, 'nope'), (2, '{"a": }'), (3, '{"a": 1'), (4, '[1 2]'), (5, '{"a" 1}'), (6, '"open'), (7, '1 2'), (8, '<a>'),
    (9, '[{"k": 1, "k": 1}]'), (10, '[\n1x]')
ORDER BY column1;
--> NULL | unknown keyword "nope", pos 5
--> NULL | misplaced }, pos 7
--> NULL | incomplete object value, pos 8
--> NULL | missing comma, pos 4
--> NULL | missing colon, pos 6
--> NULL | unterminated string, pos 6
--> NULL | more than one document in the input
--> NULL | invalid character outside of a string: '<', pos 1
--> NULL | duplicate object attribute "k", pos 13
--> NULL | garbage in the numeric literal: 1x, line 2, pos 3

SELECT PARSE_JSON(column1) FROM VALUES ('{"k": 1, "k": 2}');
--! 100069 Error parsing JSON: duplicate object attribute "k", pos 12

SELECT PARSE_JSON(column1, 'd'), TRY_PARSE_JSON(column1, 'd') FROM VALUES ('{"k": 1, "k": 2}');
--> {"k":2} | {"k":2}

SELECT PARSE_JSON({'k': 1}), PARSE_JSON('[2]'::VARIANT);
--> {"k":1} | [2]

SELECT PARSE_JSON('1', 'x');
--! 001008 invalid value [x]

-- Bad text that no row reaches is no error.
SELECT IFF(id < 0, PARSE_JSON('{'), NULL) FROM texts WHERE id = 1;
--> NULL


-- A fraction is the same value however it is spelt and whichever way it is read.
SELECT COUNT(*), COUNT_IF(TO_JSON(PARSE_JSON('[' || text || ']')) = TO_JSON([text::NUMBER(38, 20)])) FROM (
    SELECT whole.value::VARCHAR || '.' || REPEAT('0', zeros.value) || LEFT('1234567890000001', digits.value) AS text
    FROM TABLE(FLATTEN(['0', '-7', '999', '123456789', '1234567890'])) whole,
        TABLE(FLATTEN([0, 1, 2, 3, 4])) zeros, TABLE(FLATTEN(ARRAY_GENERATE_RANGE(1, 17))) digits
);
--> 400 | 400

-- Inferred: texts in a column whose every token is JSON, but which are no document.
select $1, try_parse_json($1) from values ('[1}'), ('{1.5e3:1}'), ('{"a":1'), ('1,2') order by 1;
--> 1,2 | NULL
--> [1} | NULL
--> {"a":1 | NULL
--> {1.5e3:1} | NULL

-- Inferred: JSON_EXTRACT_PATH_TEXT reads the whole document, as PARSE_JSON does.
select json_extract_path_text($1, 'a') from values (' { "b":1e2, "a" : {"z": "\\u0041", "y": 1.50} } ');
--> {"y":1.5,"z":"A"}
select json_extract_path_text($1, 'a') from values ('{"a": 1, "b": {"c": 1, "\\u0063": 1}}');
--! 100069 duplicate object attribute "c"
