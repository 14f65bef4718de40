// Compares four accounts of the same calls: the upstream's journal, the audit log, the approvals, and what clients were told.
// A call is known by its note, and at most one request for it is ever approved.

/**
 * `calls` has each call's `note`, `kind` and `told` (a status for each answer), the `requests` that clients were given,
 * the request that the approver tried to `approve`, and the `decisions` that the API acknowledged.
 * Returns a line for each fault, under its kind.
 */
export function reconcile({ calls, journal, records, approvals, intact }) {
  const faults = { unapproved: [], doubled: [], unrecorded: [], misreported: [], 'broken chain': intact ? [] : ['the log does not verify'] };
  const runs = Map.groupBy(journal, note => note);
  const logged = Map.groupBy(records, record => record.arguments?.note);
  const requests = new Map(approvals.map(request => [request.id, request]));
  const unsent = new Set(records.filter(record => record.detail.outcome === 'not_sent').map(record => record.detail.call));
  const made = new Set(calls.map(call => call.note));
  for (const note of runs.keys()) if (!made.has(note)) faults.unapproved.push(`${note} ran, and no client made it`);

  for (const call of calls) {
    const fault = (kind, found, what) => found && faults[kind].push(`${call.note} ${what}`);
    const ran = runs.get(call.note)?.length ?? 0;
    const told = status => call.told.filter(each => each === status).length;
    const of = (...types) => (logged.get(call.note) ?? []).filter(record => types.includes(record.type));
    const about = (id, type) => of(type).find(record => record.detail.approval === id);
    const forwarded = of('call_forwarded').filter(record => !unsent.has(record.detail.call));

    fault('unapproved', ran && call.kind !== 'allowed' && !call.approve, 'ran, and nobody approved it');
    fault('doubled', ran > 1 || forwarded.length > 1, `ran ${ran} times, and is recorded as forwarded ${forwarded.length} times`);
    fault('unrecorded', ran && !forwarded.length, 'ran with no record');
    const denials = of('access_denied', 'firewall_block', 'command_blocked').length;
    fault('unrecorded', told('denied') > denials, `was denied ${told('denied')} times, and has ${denials} such records`);
    fault('misreported', told('ran') > ran, 'was answered with a result that the upstream did not give');
    fault('misreported', ran && call.told.length === call.sent && !told('ran') && !told('outcome_unknown'), 'ran, and every answer said that it had not');

    for (const { seq, detail } of call.kind === 'allowed' ? [] : forwarded) {
      const granted = detail.approval === call.approve && about(detail.approval, 'permission_granted')?.seq < seq;
      fault('unapproved', !granted, 'was forwarded with no earlier grant in the log');
      fault('doubled', granted && requests.get(detail.approval)?.status !== 'used', 'was forwarded, and its approval is not used up');
    }
    for (const id of call.requests) {
      fault('unrecorded', !about(id, 'approval_requested') || requests.get(id)?.arguments.note !== call.note, `has lost its request ${id}`);
      fault('unrecorded', requests.get(id)?.status === 'used' && !forwarded.length, `used the approval ${id} with no record`);
    }
    for (const { id, decision } of call.decisions) {
      const [type, ...statuses] = decision === 'approve' ? ['permission_granted', 'approved', 'used'] : ['permission_denied', 'denied'];
      fault('unrecorded', !about(id, type) || !statuses.includes(requests.get(id)?.status), `has lost the decision to ${decision} ${id}`);
    }
  }
  return faults;
}

/** Spoils a run's evidence in one way after another, and throws if the reconciliation misses any. */
export function checkSensitivity(evidence) {
  const { calls, journal, records, approvals } = evidence;
  const noteOf = (kind, status) => calls.find(call => call.kind === kind && call.told.includes(status)).note;
  const without = (type, note) => ({ records: records.filter(record => record.type !== type || record.arguments.note !== note) });
  const [allowed, denied, approved] = [noteOf('allowed', 'ran'), noteOf('denied', 'denied'), noteOf('approved', 'ran')];
  const spoilings = [
    ['unapproved', { journal: [...journal, denied] }],
    ['unapproved', without('permission_granted', approved)],
    ['doubled', { journal: [...journal, approved] }],
    ['doubled', { approvals: approvals.map(request => (request.status === 'used' ? { ...request, status: 'approved' } : request)) }],
    ['unrecorded', without('call_forwarded', allowed)],
    ['unrecorded', without('command_blocked', denied)],
    ['unrecorded', without('approval_requested', approved)],
    ['misreported', { journal: journal.filter(note => note !== allowed) }],
  ];
  const sound = reconcile(evidence);
  for (const [n, [kind, change]] of spoilings.entries()) {
    if (reconcile({ ...evidence, ...change })[kind].length <= sound[kind].length) throw new Error(`the reconciliation missed planted fault ${n + 1} (${kind})`);
  }
  return spoilings.length;
}
