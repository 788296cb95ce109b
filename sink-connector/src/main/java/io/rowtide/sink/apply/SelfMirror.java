package io.rowtide.sink.apply;

import io.rowtide.core.Digest;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.drift.OwnColumns;
import io.rowtide.sink.fault.Blocked;
import io.rowtide.sink.intake.Source;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.jdbc.dialect.Session;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a table from being its own mirror. Events name their engine, database and table, but not
 * their server, and a mirror on another server often has all those names. So the names alone only
 * raise the suspicion.
 */
final class SelfMirror {
  private final Session session;
  private final TableId mirror;
  private final SourceInfo origin;

  private SelfMirror(Session session, TableId mirror, SourceInfo origin) {
    this.session = session;
    this.mirror = mirror;
    this.origin = origin;
  }

  /** Empty if the mirror cannot be the table that the events come from. */
  static Optional<SelfMirror> suspect(
      Session session, Survey survey, Source source, @Nullable SourceInfo origin, Settings settings)
      throws SQLException {
    if (origin == null
        || survey.table() == null
        || !hasSameName(survey.id(), source.table(), session)) {
      return Optional.empty();
    }
    String engine = family(origin.engine());
    boolean same =
        family(settings.get(Login.URL)).startsWith("jdbc:" + engine)
            && (engine.equals("mysql")
                || session.connection().getCatalog().equals(origin.database()));
    return same ? Optional.of(new SelfMirror(session, survey.id(), origin)) : Optional.empty();
  }

  static boolean hasSameName(TableId mirror, TableId source, Session session) {
    NamingRules names = session.dialect().names();
    return names.tableIdentity(mirror.toString()).equals(names.tableIdentity(source.toString()));
  }

  /** Blocks if the target has the slot or a trigger of the very source that sent the events. */
  void refuseIfCaptured() throws SQLException {
    String prefix = origin.prefix();
    for (String name : session.dialect().catalog().captureObjects(mirror)) {
      boolean ofThisSource =
          name.equals("rowtide_" + prefix)
              || name.endsWith("_" + Digest.hex(8, prefix))
              || name.contains("_" + Digest.hex(6, prefix) + "_");
      if (ofThisSource) {
        throw refusal(
            "the target has %s, through which the source %s captures it".formatted(name, prefix));
      }
    }
  }

  /** Blocks if the columns that the sink gave the mirror have come back in the source's events. */
  void refuseIfEchoed(List<SchemaColumn> last, Shape shape) {
    if (!last.isEmpty()
        && last.stream().noneMatch(column -> column.sourceName().equals(OwnColumns.SEQ))
        && shape.columns().stream().anyMatch(column -> column.name().equals(OwnColumns.SEQ))) {
      throw refusal(
          "the source's events have gained the column _seq, which the sink added to the mirror");
    }
  }

  private Blocked refusal(String evidence) {
    return new Blocked(
        "Cannot mirror %s into itself: %s. Leave the table as it is. Point %s at another database, or name another mirror with %s."
            .formatted(mirror, evidence, Login.URL.key(), SinkSettings.TARGET_TABLE.key()));
  }

  private static String family(String words) {
    return words.replaceFirst("^(jdbc:)?mariadb", "$1mysql");
  }
}
