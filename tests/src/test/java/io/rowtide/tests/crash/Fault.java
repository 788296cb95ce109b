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
  /** What a suspended worker can do when it wakes, and exactly-once mode rules out. */
  STALE_SOURCE_OFFSET;

  /** Deals from shuffled decks, so that even a short run has every kind. */
  static List<Fault> deal(int count, boolean exactlyOnce, Random random) {
    List<Fault> dealt = new ArrayList<>();
    while (dealt.size() < count) {
      List<Fault> deck = new ArrayList<>(List.of(values()));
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
