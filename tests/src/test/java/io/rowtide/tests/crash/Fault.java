package io.rowtide.tests.crash;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;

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
  STALE_SOURCE_OFFSET,
  CUT_STORE,
  LOSE_LOCAL_MAP,
  TEAR_LOCAL_MAP,
  SPARK_COMPACTION;

  private static final List<Fault> OF_LAKES =
      List.of(CUT_STORE, LOSE_LOCAL_MAP, TEAR_LOCAL_MAP, SPARK_COMPACTION);

  /** A lake has no constraints, and a catalog that goes back names files that have been deleted. */
  private static final List<Fault> OF_DATABASES = List.of(HOLD_AT_SINK, LOSSY_TARGET_FAILOVER);

  /** These start no JVM, and so are quick. */
  private static final List<Fault> QUICK =
      List.of(
          KILL_SOURCE,
          KILL_TARGET,
          CUT_CONNECTIONS,
          CUT_CONNECTIONS,
          STALL_CONNECTIONS,
          RESNAPSHOT);

  /** Those that can befall a run into lakes, or one into databases. */
  static List<Fault> kinds(boolean lakes) {
    List<Fault> others = lakes ? OF_DATABASES : OF_LAKES;
    return Stream.of(values()).filter(fault -> !others.contains(fault)).toList();
  }

  /** Deals from shuffled decks. The first has each kind once, and the rest more quick ones. */
  static List<Fault> deal(int count, boolean lakes, boolean exactlyOnce, Random random) {
    List<Fault> dealt = new ArrayList<>();
    while (dealt.size() < count) {
      List<Fault> deck = new ArrayList<>(kinds(lakes));
      deck.addAll(dealt.isEmpty() ? List.of() : QUICK);
      deck.addAll(lakes && !dealt.isEmpty() ? OF_LAKES : List.of());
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
