// The monthly maintenance fee, rewritten. Money is a whole number of cents.

export interface Account {
  tier: string;
  balanceCents: bigint;
  directDeposits: number;
  age: number;
}

export function monthlyFeeCents({ tier, balanceCents, directDeposits, age }: Account): bigint {
  if (age < 18 || age > 64) return 0n;
  if (tier === "B") return balanceCents < 1500_00n ? 12_00n : 0n;
  if (tier === "P") return balanceCents < 5000_00n && directDeposits === 0 ? 18_00n : 0n;
  return 30_00n;
}
