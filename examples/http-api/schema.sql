create table orders (id bigint primary key, item text not null);
create table outbox (sequence bigserial primary key, key text not null, event text not null);
