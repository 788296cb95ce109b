CREATE TABLE orders (
  order_id bigint PRIMARY KEY,
  status text NOT NULL,
  amount numeric(12, 2) NOT NULL,
  updated_at timestamptz NOT NULL DEFAULT now()
);
INSERT INTO orders SELECT n, 'new', n % 500 + 0.99 FROM generate_series(1, 50000) n;
