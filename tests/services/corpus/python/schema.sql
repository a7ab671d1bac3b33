create table inbox (id bigint primary key);
create table outbox (id bigint not null);
-- No unique constraint, so that a repeated input is visible.
create table ledger (id bigint not null);
