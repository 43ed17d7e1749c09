package fees;

import java.io.IOException;

/** FeeService with one mistake: a holder who is 64 pays nothing. */
public final class FaultyFeeService extends FeeService {
    @Override
    boolean isExempt(int age) {
        return age < 18 || age >= 64;
    }

    public static void main(String[] arguments) throws IOException {
        FeeServer.serve(new FaultyFeeService(), arguments);
    }
}
