// Joins the test of `cobeq export --to jest` to the service.
import { monthlyFeeCents } from "./feeService";

interface Given {
  tier: string;
  /** Always with two decimals, as "4999.99". */
  avgBalance: string;
  directDeposits: number;
  age: number;
}

export function decide({ avgBalance, ...account }: Given): { fee: string } {
  const cents = monthlyFeeCents({ ...account, balanceCents: BigInt(avgBalance.replace(".", "")) });
  return { fee: `${cents / 100n}.${String(cents % 100n).padStart(2, "0")}` };
}
