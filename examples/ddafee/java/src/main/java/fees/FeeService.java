package fees;

import java.io.IOException;
import java.math.BigDecimal;

/** The monthly maintenance fee, rewritten. Its argument is the port to listen on. */
public class FeeService {
    private static final BigDecimal NO_FEE = new BigDecimal("0.00");
    private static final BigDecimal BASIC_MINIMUM = new BigDecimal("1500.00");
    private static final BigDecimal PLUS_MINIMUM = new BigDecimal("5000.00");

    BigDecimal monthlyFee(String tier, BigDecimal balance, int directDeposits, int age) {
        if (isExempt(age)) {
            return NO_FEE;
        }
        switch (tier) {
            case "B":
                return balance.compareTo(BASIC_MINIMUM) < 0 ? new BigDecimal("12.00") : NO_FEE;
            case "P":
                boolean isCharged = balance.compareTo(PLUS_MINIMUM) < 0 && directDeposits == 0;
                return isCharged ? new BigDecimal("18.00") : NO_FEE;
            default:
                return new BigDecimal("30.00");
        }
    }

    boolean isExempt(int age) {
        return age < 18 || age > 64;
    }

    public static void main(String[] arguments) throws IOException {
        FeeServer.serve(new FeeService(), arguments);
    }
}
