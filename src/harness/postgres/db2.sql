-- Db2's types, functions and operators in PostgreSQL's terms. A function has Db2's name, in quotes.
-- Every text is a bpchar, which keeps its trailing spaces and compares without them.
-- replies.cpp says which SQLSTATEs stand for which SQLCODEs.

CREATE TABLE "SYSDUMMY1" AS SELECT 'Y'::char AS "IBMREQD";

-- A cast would drop the trailing spaces.
CREATE FUNCTION padded(x bpchar) RETURNS text IMMUTABLE STRICT RETURN textin(bpcharout(x));

CREATE FUNCTION required(x anyelement, holds boolean, state text) RETURNS anyelement
IMMUTABLE LANGUAGE plpgsql AS $$
BEGIN
  IF NOT holds THEN RAISE USING ERRCODE = state; END IF;
  RETURN x;
END $$;

-- Texts.

CREATE FUNCTION "UPPER"(x bpchar) RETURNS bpchar IMMUTABLE RETURN upper(padded(x));
CREATE FUNCTION "LOWER"(x bpchar) RETURNS bpchar IMMUTABLE RETURN lower(padded(x));
CREATE FUNCTION "TRIM"(x bpchar) RETURNS bpchar IMMUTABLE RETURN btrim(padded(x));
CREATE FUNCTION "LTRIM"(x bpchar) RETURNS bpchar IMMUTABLE RETURN ltrim(padded(x));
CREATE FUNCTION "RTRIM"(x bpchar) RETURNS bpchar IMMUTABLE RETURN rtrim(padded(x));
CREATE FUNCTION "LENGTH"(x bpchar) RETURNS integer IMMUTABLE RETURN length(padded(x));
CREATE FUNCTION "SUBSTR"(x bpchar, start numeric) RETURNS bpchar IMMUTABLE
  RETURN substr(padded(x), trunc(start)::integer);
CREATE FUNCTION "SUBSTR"(x bpchar, start numeric, size numeric) RETURNS bpchar IMMUTABLE
  RETURN substr(padded(x), trunc(start)::integer, trunc(size)::integer);
CREATE FUNCTION "CONCAT"(a bpchar, b bpchar) RETURNS bpchar IMMUTABLE
  RETURN padded(a) || padded(b);
CREATE FUNCTION fitted(x bpchar, size integer) RETURNS bpchar IMMUTABLE
  RETURN pg_catalog.varchar(padded(x), size + 4, false);

CREATE FUNCTION escaped(pattern bpchar, escape bpchar) RETURNS text IMMUTABLE
  RETURN like_escape(padded(pattern), padded(escape));
CREATE FUNCTION is_like(x bpchar, pattern bpchar) RETURNS boolean IMMUTABLE
  RETURN padded(x) LIKE escaped(pattern, '');
CREATE FUNCTION is_unlike(x bpchar, pattern bpchar) RETURNS boolean IMMUTABLE
  RETURN NOT is_like(x, pattern);

-- Numbers. Db2 cuts where PostgreSQL rounds.

CREATE FUNCTION as_numeric(x bpchar) RETURNS numeric IMMUTABLE
  RETURN required(x, x ~ '^ *[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)? *$', '22018')::text::numeric;
CREATE FUNCTION "SMALLINT"(x numeric) RETURNS integer IMMUTABLE RETURN int2(trunc(x));
CREATE FUNCTION "INTEGER"(x numeric) RETURNS integer IMMUTABLE RETURN int4(trunc(x));
CREATE FUNCTION "BIGINT"(x numeric) RETURNS bigint IMMUTABLE RETURN int8(trunc(x));
CREATE FUNCTION "DECIMAL"(x numeric, digits integer, scale integer = 0, state text = '22003')
  RETURNS numeric IMMUTABLE
  RETURN required(trunc(x, scale), abs(x) < 10::numeric ^ (digits - scale), state);
CREATE FUNCTION "SMALLINT"(x bpchar) RETURNS integer IMMUTABLE RETURN "SMALLINT"(as_numeric(x));
CREATE FUNCTION "INTEGER"(x bpchar) RETURNS integer IMMUTABLE RETURN "INTEGER"(as_numeric(x));
CREATE FUNCTION "BIGINT"(x bpchar) RETURNS bigint IMMUTABLE RETURN "BIGINT"(as_numeric(x));
CREATE FUNCTION "DECIMAL"(x bpchar, digits integer, scale integer = 0) RETURNS numeric IMMUTABLE
  RETURN "DECIMAL"(as_numeric(x), digits, scale);

CREATE FUNCTION "ROUND"(x numeric, places integer) RETURNS numeric IMMUTABLE
  RETURN round(x, places);
CREATE FUNCTION "ROUND"(x integer, places integer) RETURNS integer IMMUTABLE
  RETURN round(x::numeric, places);
CREATE FUNCTION "ROUND"(x bigint, places integer) RETURNS bigint IMMUTABLE
  RETURN round(x::numeric, places);

-- Each gives a quotient another number of decimals, so the witness is told of one that may not end.
CREATE FUNCTION quotient(a numeric, b numeric) RETURNS numeric STRICT LANGUAGE plpgsql AS $$
DECLARE result numeric = div(a * 1e20, b) * 1e-20;
BEGIN
  IF trunc(result, scale(a)) * b <> a THEN RAISE NOTICE USING ERRCODE = '01D01'; END IF;
  RETURN result;
END $$;

CREATE AGGREGATE "SUM"(integer) (SFUNC = int4pl, STYPE = integer);
CREATE AGGREGATE "SUM"(bigint) (SFUNC = int8pl, STYPE = bigint);
CREATE AGGREGATE "SUM"(numeric) (SFUNC = numeric_add, STYPE = numeric);
CREATE FUNCTION mean(xs integer[]) RETURNS integer RETURN (SELECT trunc(avg(x)) FROM unnest(xs) x);
CREATE FUNCTION mean(xs bigint[]) RETURNS bigint
  RETURN (SELECT div(sum(x), count(x)) FROM unnest(xs) x);
CREATE FUNCTION mean(xs numeric[]) RETURNS numeric
  RETURN (SELECT quotient(sum(x), count(x)) FROM unnest(xs) x);
CREATE AGGREGATE "AVG"(integer) (SFUNC = array_append, STYPE = integer[], FINALFUNC = mean);
CREATE AGGREGATE "AVG"(bigint) (SFUNC = array_append, STYPE = bigint[], FINALFUNC = mean);
CREATE AGGREGATE "AVG"(numeric) (SFUNC = array_append, STYPE = numeric[], FINALFUNC = mean);

-- The casts of an assignment. No statement can replace a cast that is built in.
CREATE FUNCTION cut(x numeric, modifier integer) RETURNS numeric IMMUTABLE
  RETURN "DECIMAL"(x, (modifier - 4) >> 16, (modifier - 4) & 255, '23514');
UPDATE pg_cast SET castfunc = own::regprocedure
FROM (VALUES ('numeric', 'cut(numeric, integer)'), ('integer', '"INTEGER"(numeric)'),
             ('bigint', '"BIGINT"(numeric)')) AS casts (target, own)
WHERE castsource = 'numeric'::regtype AND casttarget = target::regtype;
CREATE CAST (bpchar AS numeric) WITH FUNCTION as_numeric AS ASSIGNMENT;
CREATE CAST (bpchar AS integer) WITH FUNCTION "INTEGER"(bpchar) AS ASSIGNMENT;
CREATE CAST (bpchar AS bigint) WITH FUNCTION "BIGINT"(bpchar) AS ASSIGNMENT;

-- Dates and times, from and to the strings that Db2 has for them.

CREATE FUNCTION as_date(x bpchar) RETURNS date IMMUTABLE STRICT LANGUAGE plpgsql AS $$
DECLARE parts integer[];
BEGIN
  IF x !~ '^(\d{4}-\d\d?-\d\d?|\d\d?/\d\d?/\d{4}|\d\d?\.\d\d?\.\d{4}) *$' THEN
    RAISE invalid_datetime_format;
  END IF;
  parts = regexp_split_to_array(x::text, '\D');
  RETURN CASE WHEN x ~ '-' THEN make_date(parts[1], parts[2], parts[3])
              WHEN x ~ '/' THEN make_date(parts[3], parts[1], parts[2])
              ELSE make_date(parts[3], parts[2], parts[1]) END;
END $$;

CREATE FUNCTION as_time(x bpchar) RETURNS time IMMUTABLE STRICT LANGUAGE plpgsql AS $$
BEGIN
  IF x !~ '^(\d\d?(\.\d\d){1,2}|\d\d?(:\d\d){1,2}|\d\d?:\d\d [AP]M) *$' THEN
    RAISE invalid_datetime_format;
  END IF;
  -- Db2 has no leap second.
  RETURN required(translate(x::text, '.', ':'), x !~ '[.:]60', '22008')::time;
END $$;

CREATE FUNCTION as_timestamp(x bpchar) RETURNS timestamp IMMUTABLE STRICT LANGUAGE plpgsql AS $$
DECLARE
  parts text[] = regexp_match(
    x::text, '^(\d{4}-\d\d?-\d\d?)[- ](\d\d?(?:\.\d\d\.|:\d\d:)\d\d)(?:\.(\d{0,6})\d*)?$');
  moment timestamp;
BEGIN
  IF parts IS NULL THEN RAISE invalid_datetime_format; END IF;
  moment = as_date(parts[1]) + (as_time(parts[2]) || '.' || concat(parts[3], '0'))::time;
  RETURN required(moment, parts[2] !~ '^24', '22D01');
END $$;

CREATE CAST (bpchar AS date) WITH FUNCTION as_date AS ASSIGNMENT;
CREATE CAST (bpchar AS time) WITH FUNCTION as_time AS ASSIGNMENT;
CREATE CAST (bpchar AS timestamp) WITH FUNCTION as_timestamp AS ASSIGNMENT;

CREATE FUNCTION "CHAR"(x bpchar) RETURNS bpchar IMMUTABLE RETURN x;
CREATE FUNCTION "CHAR"(x date, style text) RETURNS bpchar IMMUTABLE
  RETURN to_char(x::timestamp, CASE style WHEN 'USA' THEN 'MM/DD/YYYY' WHEN 'EUR' THEN 'DD.MM.YYYY'
                                          ELSE 'YYYY-MM-DD' END);
CREATE FUNCTION "CHAR"(x time, style text) RETURNS bpchar IMMUTABLE
  RETURN to_char(x::interval, CASE style WHEN 'USA' THEN 'HH12:MI AM' WHEN 'JIS' THEN 'HH24:MI:SS'
                                         ELSE 'HH24.MI.SS' END);
CREATE FUNCTION "CHAR"(x date) RETURNS bpchar IMMUTABLE RETURN "CHAR"(x, 'ISO');
CREATE FUNCTION "CHAR"(x time) RETURNS bpchar IMMUTABLE RETURN "CHAR"(x, 'ISO');
CREATE FUNCTION "CHAR"(x timestamp) RETURNS bpchar IMMUTABLE
  RETURN to_char(x, 'YYYY-MM-DD-HH24.MI.SS.US');
CREATE CAST (date AS bpchar) WITH FUNCTION "CHAR"(date) AS ASSIGNMENT;
CREATE CAST (time AS bpchar) WITH FUNCTION "CHAR"(time) AS ASSIGNMENT;
CREATE CAST (timestamp AS bpchar) WITH FUNCTION "CHAR"(timestamp) AS ASSIGNMENT;

CREATE FUNCTION "CURRENT_TIMESTAMP"() RETURNS timestamp STABLE
  RETURN current_setting('cobeq.clock')::timestamp;
CREATE FUNCTION "CURRENT_DATE"() RETURNS date STABLE RETURN "CURRENT_TIMESTAMP"()::date;
CREATE FUNCTION "CURRENT_TIME"() RETURNS time STABLE
  RETURN date_trunc('second', "CURRENT_TIMESTAMP"())::time;

CREATE FUNCTION "DATE"(x timestamp) RETURNS date IMMUTABLE RETURN x::date;
CREATE FUNCTION "DATE"(x bpchar) RETURNS date IMMUTABLE
  RETURN CASE WHEN length(x) > 10 THEN as_timestamp(x)::date ELSE as_date(x) END;
CREATE FUNCTION "TIME"(x time) RETURNS time IMMUTABLE RETURN x;
CREATE FUNCTION "TIME"(x timestamp) RETURNS time IMMUTABLE RETURN date_trunc('second', x)::time;
CREATE FUNCTION "TIME"(x bpchar) RETURNS time IMMUTABLE
  RETURN CASE WHEN length(x) > 10 THEN "TIME"(as_timestamp(x)) ELSE as_time(x) END;
CREATE FUNCTION "TIMESTAMP"(x timestamp) RETURNS timestamp IMMUTABLE RETURN x;
CREATE FUNCTION "TIMESTAMP"(x bpchar) RETURNS timestamp IMMUTABLE RETURN as_timestamp(x);
CREATE FUNCTION "TIMESTAMP"(d anyelement, t anycompatible) RETURNS timestamp IMMUTABLE LANGUAGE sql
  AS $$ SELECT "DATE"(d) + required("TIME"(t), "TIME"(t) < '24:00', '22D01') $$;

CREATE FUNCTION "YEAR"(x anyelement) RETURNS integer IMMUTABLE LANGUAGE sql
  AS 'SELECT extract(year FROM "DATE"(x))';
CREATE FUNCTION "MONTH"(x anyelement) RETURNS integer IMMUTABLE LANGUAGE sql
  AS 'SELECT extract(month FROM "DATE"(x))';
CREATE FUNCTION "DAY"(x anyelement) RETURNS integer IMMUTABLE LANGUAGE sql
  AS 'SELECT extract(day FROM "DATE"(x))';
CREATE FUNCTION "DAYS"(x anyelement) RETURNS integer IMMUTABLE LANGUAGE sql
  AS $$ SELECT "DATE"(x) - date '0001-01-01' + 1 $$;

-- Db2 takes from the clock the century, the year and the month that a format leaves out.
CREATE FUNCTION "TIMESTAMP_FORMAT"(x bpchar, format bpchar) RETURNS timestamp
STABLE STRICT LANGUAGE plpgsql AS $$
DECLARE
  form text = replace(upper(format::text), 'NNNNNN', 'US');
  implied text = concat(CASE WHEN form !~ 'YY' THEN 'YYYY ' END,
                        CASE WHEN form !~ 'MM' THEN 'MM ' END);
  moment timestamp = to_timestamp(concat(to_char("CURRENT_DATE"(), implied), btrim(x::text)),
                                  implied || btrim(form));
BEGIN
  IF form !~ 'YY' OR form ~ 'YYYY' THEN RETURN moment; END IF;
  RETURN moment + ("YEAR"("CURRENT_DATE"()) / 100 - "YEAR"(moment) / 100) * interval '100 years';
END $$;

CREATE FUNCTION later(x timestamp, span interval) RETURNS timestamp IMMUTABLE
  RETURN required(x + span, extract(year FROM x + span) BETWEEN 1 AND 9999, '22008');
CREATE FUNCTION later(x date, span interval) RETURNS date IMMUTABLE
  RETURN later(x::timestamp, span);
CREATE FUNCTION earlier(x timestamp, span interval) RETURNS timestamp IMMUTABLE
  RETURN later(x, -span);
CREATE FUNCTION earlier(x date, span interval) RETURNS date IMMUTABLE RETURN later(x, -span);
CREATE FUNCTION spanned(count numeric, unit interval) RETURNS interval IMMUTABLE
  RETURN trunc(count) * unit;

-- Stands in for a value that Db2 generates, and tells the witness so.
CREATE SEQUENCE stand_ins;
CREATE FUNCTION stand_in(name text, x anyelement) RETURNS anyelement LANGUAGE plpgsql AS $$
BEGIN
  RAISE NOTICE USING ERRCODE = '01D02', COLUMN = name;
  RETURN x;
END $$;

-- Operators. They come last, since they hide PostgreSQL's own from the definitions above.

CREATE OPERATOR || (LEFTARG = bpchar, RIGHTARG = bpchar, FUNCTION = "CONCAT");
CREATE OPERATOR ~~ (LEFTARG = bpchar, RIGHTARG = bpchar, FUNCTION = is_like);
CREATE OPERATOR !~~ (LEFTARG = bpchar, RIGHTARG = bpchar, FUNCTION = is_unlike);
CREATE OPERATOR ## (LEFTARG = bpchar, RIGHTARG = bpchar, FUNCTION = escaped);
CREATE OPERATOR / (LEFTARG = numeric, RIGHTARG = numeric, FUNCTION = quotient);
CREATE OPERATOR ^ (LEFTARG = numeric, RIGHTARG = interval, FUNCTION = spanned);
CREATE OPERATOR + (LEFTARG = date, RIGHTARG = interval, FUNCTION = later);
CREATE OPERATOR - (LEFTARG = date, RIGHTARG = interval, FUNCTION = earlier);
CREATE OPERATOR + (LEFTARG = timestamp, RIGHTARG = interval, FUNCTION = later);
CREATE OPERATOR - (LEFTARG = timestamp, RIGHTARG = interval, FUNCTION = earlier);

CREATE FUNCTION "COALESCE"(a anycompatible, b anycompatible) RETURNS anycompatible IMMUTABLE
  LANGUAGE sql AS 'SELECT coalesce(a, b)';
CREATE OPERATOR #| (LEFTARG = anycompatible, RIGHTARG = anycompatible, FUNCTION = "COALESCE");

-- A text that meets a value of another type is converted to that type.
DO $$
DECLARE
  own text;
  relation text;
  sides text[];
BEGIN
  FOREACH own IN ARRAY ARRAY['numeric', 'date', 'time', 'timestamp'] LOOP
    FOREACH relation IN ARRAY ARRAY['=', '<>', '<', '<=', '>', '>=', '#|'] LOOP
      FOREACH sides SLICE 1 IN ARRAY ARRAY[[own, 'bpchar'], ['bpchar', own]] LOOP
        EXECUTE format('CREATE FUNCTION %1$I(a %2$s, b %3$s) RETURNS %5$s IMMUTABLE
                          RETURN a::%4$s %1$s b::%4$s;
                        CREATE OPERATOR %1$s (LEFTARG = %2$s, RIGHTARG = %3$s, FUNCTION = %1$I)',
                       relation, sides[1], sides[2], own,
                       CASE relation WHEN '#|' THEN own ELSE 'boolean' END);
      END LOOP;
    END LOOP;
  END LOOP;
END $$;
