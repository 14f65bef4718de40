-- How a request was answered. All three are null for one that an earlier release settled.
ALTER TABLE approvals ADD COLUMN decided_at BIGINT;
ALTER TABLE approvals ADD COLUMN remember TEXT;
ALTER TABLE approvals ADD COLUMN covers TEXT;

-- The request that was answered with this allowance.
ALTER TABLE allowances ADD COLUMN approval_id TEXT;
