package io.rowtide.tests.benchmark;

import io.rowtide.cli.server.Workspace;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Pipeline;
import java.util.Map;

/** All that the benchmark knows about the engine that it captures from. */
interface Source {
  /** Starts a fresh server, with durability on. */
  Engine start(Workspace workspace);

  String createOrders();

  /** Inserts the orders whose ids lie between its two parameters, with status {@code new}. */
  String insertOrders();

  /** Does now the upkeep that a bulk write would otherwise cause while the clock runs. */
  void settle(Database database);

  /** The connector class, and the settings that only this engine's connector has. */
  Map<String, String> debeziumSettings(Pipeline pipeline);
}
