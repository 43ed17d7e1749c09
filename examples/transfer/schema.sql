-- The new service's own schema. It has none of the mainframe's names.
CREATE TABLE customers (
    id          text PRIMARY KEY,
    daily_limit numeric(9, 2),
    fee_plan    text NOT NULL
);

CREATE TABLE accounts (
    number        text PRIMARY KEY,
    owner         text NOT NULL,
    state         text NOT NULL,
    balance_cents bigint NOT NULL,
    last_transfer text
);

CREATE TABLE holds (
    account text NOT NULL REFERENCES accounts,
    cents   bigint NOT NULL
);

CREATE TABLE transfers (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    reference   text NOT NULL UNIQUE,
    customer    text NOT NULL,
    made_on     date NOT NULL,
    source      text NOT NULL,
    destination text NOT NULL,
    amount      numeric(9, 2) NOT NULL,
    fee         numeric(7, 2) NOT NULL,
    status      text NOT NULL
);
