create table ledger (payment_id bigint not null, description text not null);
create table inbox (payment_id bigint primary key);
