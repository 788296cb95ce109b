package io.rowtide.tests.crash;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** The kinds of fault. */
enum Fault {
  KILL_WORKER,
  KILL_BROKER,
  KILL_SOURCE,
  KILL_TARGET,
  CUT_CONNECTIONS,
  STALL_CONNECTIONS,
  SUSPEND_WORKER,
  REBALANCE,
  RESET_SINK_OFFSETS,
  RESNAPSHOT,
  HOLD_AT_SOURCE,
  HOLD_AT_SINK,
  SOURCE_FAILOVER,
  LOSSY_SOURCE_FAILOVER,
  TARGET_FAILOVER,
  LOSSY_TARGET_FAILOVER,
  /** What a suspended worker can do when it wakes, and exactly-once mode rules out. */
  STALE_SOURCE_OFFSET;

  /** These start no JVM, and so are quick. */
  private static final List<Fault> QUICK =
      List.of(
          KILL_SOURCE,
          KILL_TARGET,
          CUT_CONNECTIONS,
          CUT_CONNECTIONS,
          STALL_CONNECTIONS,
          RESNAPSHOT);

  /** Deals from shuffled decks. The first has each kind once, and the rest more quick ones. */
  static List<Fault> deal(int count, boolean exactlyOnce, Random random) {
    List<Fault> dealt = new ArrayList<>();
    while (dealt.size() < count) {
      List<Fault> deck = new ArrayList<>(List.of(values()));
      deck.addAll(dealt.isEmpty() ? List.of() : QUICK);
      deck.replaceAll(fault -> exactlyOnce && fault == STALE_SOURCE_OFFSET ? RESNAPSHOT : fault);
      Collections.shuffle(deck, random);
      dealt.addAll(deck);
    }
    return dealt.subList(0, count);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
