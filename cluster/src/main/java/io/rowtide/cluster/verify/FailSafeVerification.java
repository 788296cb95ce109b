package io.rowtide.cluster.verify;

import io.rowtide.sink.fault.TableBlockedException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives a table up once its mirror cannot hold a row of the source's, so that the others go on. */
final class FailSafeVerification implements TableVerification {
  private final TableVerification verification;
  private final Function<TableBlockedException, VerificationResult> resultOf;
  private @Nullable VerificationResult givenUp;

  FailSafeVerification(
      TableVerification verification,
      Function<TableBlockedException, VerificationResult> resultOf) {
    this.verification = verification;
    this.resultOf = resultOf;
  }

  @Override
  public void pass() {
    attempt(verification::pass);
  }

  @Override
  public boolean hasSuspects() {
    return givenUp == null && verification.hasSuspects();
  }

  @Override
  public boolean hasOverflowed() {
    return givenUp == null && verification.hasOverflowed();
  }

  @Override
  public boolean isStillChanging() {
    return givenUp == null && verification.isStillChanging();
  }

  @Override
  public void lookAgain(boolean atSource) {
    attempt(() -> verification.lookAgain(atSource));
  }

  @Override
  public VerificationResult result() {
    try {
      return givenUp == null ? verification.result() : givenUp;
    } catch (TableBlockedException unfit) {
      return resultOf.apply(unfit);
    }
  }

  private void attempt(Runnable step) {
    try {
      step.run();
    } catch (TableBlockedException unfit) {
      givenUp = resultOf.apply(unfit);
    }
  }
}
