package io.rowtide.cluster.verify;

/** The comparison of one table: a pass over all of it, and further looks at what differed. */
interface TableVerification {
  /** How many keys of each kind are listed. */
  int MOST_LISTED = 100;

  /** Compares every row, and forgets what was found before. */
  void pass();

  /** Whether some difference may yet turn out to be a change in flight. */
  boolean hasSuspects();

  /** Whether the pass found more than could be kept to look at again. */
  boolean hasOverflowed();

  /** Whether a suspect has changed in the mirror alone. In the source it may have changed back. */
  boolean isStillChanging();

  /** Looks at the suspects in the mirror, and if asked, in the source. */
  void lookAgain(boolean atSource);

  VerificationResult result();
}
