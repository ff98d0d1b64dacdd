-- Results follow the pages of ARRAY_AGG, ARRAY_UNIQUE_AGG, ARRAY_UNION_AGG and OBJECT_AGG under
-- https://docs.snowflake.com/en/sql-reference/functions
CREATE TABLE marks (id INT, team VARCHAR, score INT);
INSERT INTO marks VALUES (1, 'a', 10), (2, 'a', 9), (3, 'a', 10), (4, 'a', NULL), (5, 'b', NULL);

SELECT ARRAY_AGG(score) WITHIN GROUP (ORDER BY id DESC), ARRAY_AGG(DISTINCT score) WITHIN GROUP (ORDER BY score),
    ARRAY_SORT(ARRAY_UNIQUE_AGG(score)), OBJECT_AGG(id, score)
FROM marks GROUP BY team ORDER BY team;
--> [10,9,10] | [9,10] | [9,10] | {"1":10,"2":9,"3":10}
--> [] | [] | [] | {}

SELECT ARRAY_AGG(score), ARRAY_UNIQUE_AGG(score), ARRAY_UNION_AGG([score]), OBJECT_AGG(team, score) FROM marks WHERE id < 0;
--> [] | [] | [] | {}

SELECT ARRAY_AGG(score) OVER (ORDER BY id ROWS 1 PRECEDING), ARRAY_AGG(id) OVER (PARTITION BY team ORDER BY id DESC),
    ARRAY_AGG(DISTINCT score) WITHIN GROUP (ORDER BY score DESC) OVER (PARTITION BY team),
    OBJECT_AGG(id, score) OVER (PARTITION BY score)
FROM marks ORDER BY id;
--> [10] | [4,3,2,1] | [10,9] | {"1":10,"3":10}
--> [10,9] | [4,3,2] | [10,9] | {"2":9}
--> [9,10] | [4,3] | [10,9] | {"1":10,"3":10}
--> [10] | [4] | [10,9] | {}
--> [] | [5] | [] | {}

SELECT ARRAY_SORT(ARRAY_UNION_AGG(PARSE_JSON(column1))) FROM VALUES ('[1, 2, 1]'), ('[2, , 2, 2, 3]'), ('[1]'), (NULL);
--> [1,1,2,2,2,3]

SELECT ARRAY_AGG(DISTINCT column1) WITHIN GROUP (ORDER BY column1 DESC NULLS FIRST),
    ARRAY_AGG(DISTINCT PARSE_JSON(column2)) WITHIN GROUP (ORDER BY PARSE_JSON(column2)),
    ARRAY_AGG(DISTINCT column3::DATE) WITHIN GROUP (ORDER BY column3::DATE DESC)
FROM VALUES ('a', '10', '2024-01-02'), ('B', '9.5', NULL), (NULL, '1e1', '2023-12-31'), ('a', NULL, '2024-01-02');
--> ["a","B"] | [9.5,10] | ["2024-01-02","2023-12-31"]

SELECT ARRAY_AGG(DISTINCT score) WITHIN GROUP (ORDER BY id) FROM marks;
--! 000979 is not a valid order by expression

SELECT ARRAY_AGG(DISTINCT score) OVER (ORDER BY id) FROM marks;
--! error window frame unsupported

SELECT ARRAY_AGG(*) FROM (SELECT score FROM marks WHERE id = 2);
--> [9]

SELECT OBJECT_AGG(team, score) FROM marks;
--! 100103 Duplicate field key 'a'

SELECT OBJECT_AGG(DISTINCT team, score) FROM marks WHERE score = 10;
--> {"a":10}

SELECT OBJECT_AGG(team, team) FROM marks;
--! 001044 Invalid argument types
