// feeService.ts with one mistake: a direct deposit does not waive the Plus fee.
import * as service from "./feeService";

export function monthlyFeeCents(account: service.Account): bigint {
  return service.monthlyFeeCents({ ...account, directDeposits: 0 });
}
