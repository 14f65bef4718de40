-- 1 if `details` was deflated before it was sealed.
ALTER TABLE approvals ADD COLUMN deflated INTEGER NOT NULL DEFAULT 0;

-- The audit record that has a used request's long arguments. The row then keeps only an excerpt of them.
ALTER TABLE approvals ADD COLUMN forwarding BIGINT;
