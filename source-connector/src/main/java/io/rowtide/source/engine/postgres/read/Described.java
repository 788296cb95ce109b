package io.rowtide.source.engine.postgres.read;

import io.rowtide.core.change.Shape;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.source.engine.postgres.types.PostgresTypeResolver;
import java.sql.Connection;
import java.sql.SQLException;

/** A table, view or query, as it was last described. */
public interface Described {
  Shape shape();

  PostgresTypeResolver.Resolved type(int column);

  /** What follows FROM, but for the alias. */
  String from(PostgresDatabase database);

  /** Whether it runs SQL that someone wrote, and so needs the role's own search path and plans. */
  boolean isDerived();

  /** Takes a lock that keeps the answer true until the transaction ends. */
  boolean isStillSo(PostgresDatabase database, Connection transaction) throws SQLException;
}
