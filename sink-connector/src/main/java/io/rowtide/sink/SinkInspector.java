package io.rowtide.sink;

import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.Preview;
import io.rowtide.sink.compare.MirrorRows;
import io.rowtide.sink.hide.MirrorRewrite;
import io.rowtide.sink.hide.SinkRules;
import io.rowtide.sink.intake.Source;
import io.rowtide.sink.ledger.Ledger;
import io.rowtide.sink.ledger.LedgerTables;
import io.rowtide.sink.ledger.Outdated;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.ledger.SchemaVersions;
import io.rowtide.sink.ledger.Summary;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.settings.TargetName;
import io.rowtide.sink.store.jdbc.dialect.Engine;
import io.rowtide.sink.store.jdbc.dialect.Session;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * Reads the target of a sink's config, from outside any worker. Only a release and the steps of a
 * rewrite change it.
 */
public final class SinkInspector implements AutoCloseable {
  private interface Reading<T> {
    T read() throws SQLException, Outdated;
  }

  private final Settings settings;
  private final Session session;

  /** The config's secrets must be resolved. */
  public SinkInspector(Map<String, String> config) {
    this(config, Duration.ofMinutes(1));
  }

  /** It waits so long for its turn at a target that one process at a time can use. */
  public SinkInspector(Map<String, String> config, Duration patience) {
    settings = new Settings(SinkSettings.ALL, config);
    session = open(engine(Login.of(settings)), patience);
  }

  private static Session open(Engine engine, Duration patience) {
    long began = System.nanoTime();
    while (true) {
      try {
        return Session.open(engine);
      } catch (SQLException failure) {
        if (!engine.isInUse(failure) || System.nanoTime() - began >= patience.toNanos()) {
          throw MirrorRows.failed(engine.database(), failure);
        }
      }
    }
  }

  /** Any database of an engine that the sink knows. */
  public static Database database(Login login) {
    return engine(login).database();
  }

  private static Engine engine(Login login) {
    return Engines.find(login)
        .orElseThrow(() -> new ConnectException("Begin the URL with " + Engines.schemes()));
  }

  public TableId mirrorOf(TableId table, String topic) {
    return read(() -> preview(table, topic).mirror());
  }

  public boolean exists(TableId table) {
    return read(() -> session.exists(table));
  }

  /** A table's name, as the target's SQL has it. */
  public String quote(TableId table) {
    return session.quote(table);
  }

  /**
   * The DDL that the sink would run for events of this shape; none if the mirror fits.
   *
   * @throws Blocked with what a person must do first
   */
  public List<String> ddl(Shape shape, String topic) {
    return read(() -> preview(shape.table(), topic).ddl(shape));
  }

  /** The entries of every ledger that holds a mirror of these tables, or of any by default. */
  public List<Summary> ledger(Collection<TableId> tables) {
    Set<String> schemas = new TreeSet<>();
    TargetName usual = settings.get(SinkSettings.TARGET_TABLE);
    if (usual.hasFixedSchema()) {
      schemas.add(usual.schema());
    }
    tables.forEach(table -> schemas.add(named(table, "").schema()));
    return read(
        () -> {
          Set<String> actual = new TreeSet<>();
          for (String schema : schemas) {
            session.dialect().schemaOf(schema).ifPresent(actual::add);
          }
          List<Summary> summaries = new ArrayList<>();
          for (String schema : actual) {
            summaries.addAll(Summary.read(session, schema));
          }
          return summaries.stream().filter(this::isOurs).toList();
        });
  }

  /** The {@code _seq} of the last event that a mirror was given; zero if it has had none. */
  public long lastSeq(TableId mirror) {
    return read(
        () ->
            session.exists(new LedgerTables(mirror.schema()).entries())
                ? new Ledger(session, mirror)
                    .read().stream().mapToLong(entry -> entry.progress().seq()).max().orElse(0)
                : 0);
  }

  /**
   * Lets an orphaned mirror go: its table and rows stay, and {@link #ledger} no longer lists it.
   * The caller knows that its table is gone, which the ledger may not have heard. Returns false,
   * and changes nothing, if the mirror has had an event since its entry was read.
   */
  public boolean release(Summary entry) {
    return read(
        () -> {
          boolean released =
              new Ledger(session, entry.mirror())
                  .releaseIf(stored -> stored.progress().seq() == entry.seq());
          session.connection().commit();
          return released;
        });
  }

  /** Has the sink stop looking at the mirror of a table that its source no longer chooses. */
  public void stopWatching(Summary entry) {
    read(
        () -> {
          new LedgerTables(entry.mirror().schema()).ensure(session);
          new Ledger(session, entry.mirror()).stopWatching();
          session.connection().commit();
          return true;
        });
  }

  /** What a mirror needs, to have no row from other transforms than the present ones. */
  public MirrorRewrite.Step rewriteStep(Summary entry, boolean canSnapshot) {
    return read(() -> new MirrorRewrite(session, entry.mirror()).next(canSnapshot));
  }

  /** Whether the sink has started with its present transforms, and judged this mirror by them. */
  public boolean knowsTransforms(Summary entry) {
    String present = new SinkRules(settings).describe(entry.source(), entry.topic());
    return read(
        () ->
            new Ledger(session, entry.mirror())
                .read().stream()
                    .allMatch(
                        each ->
                            each.progress().isNone() || present.equals(each.transforms().rules())));
  }

  /** Lets the sink retype or drop a mirror's hidden columns. It must be stopped. */
  public void approveRewrite(Summary entry) {
    read(
        () -> {
          new MirrorRewrite(session, entry.mirror()).approve();
          return true;
        });
  }

  /** Lets a mirror keep old rows that another's transform never saw. The sink must be stopped. */
  public void keepVersions(Summary entry) {
    read(
        () -> {
          new MirrorRewrite(session, entry.mirror()).keepVersions();
          return true;
        });
  }

  /** Masks or erases a mirror's older values, and names their columns. The sink must be stopped. */
  public List<String> rewrite(Summary entry, MirrorRewrite.Masks masks) {
    return read(
        () -> {
          MirrorRewrite rewrite = new MirrorRewrite(session, entry.mirror());
          rewrite.rewrite(masks);
          return rewrite.columns();
        });
  }

  /** A mirror's shapes, from the first on. */
  public List<List<SchemaColumn>> versions(Summary entry) {
    return read(
        () -> {
          SchemaVersions versions = new SchemaVersions(session, entry.mirror());
          List<List<SchemaColumn>> all = new ArrayList<>();
          for (int version = 1; version <= entry.schemaVersion(); version++) {
            all.add(versions.read(version));
          }
          return all;
        });
  }

  /**
   * A mirror, to compare with rows of this shape.
   *
   * @throws Blocked if it is missing, or lacks a column
   */
  public MirrorRows rows(Shape shape, String topic) {
    return read(() -> preview(shape.table(), topic).rows(shape));
  }

  /** Another sink may mirror the same topic into the same schema, under another name. */
  private boolean isOurs(Summary entry) {
    TableId named = named(entry.source(), entry.topic());
    boolean mayBeRouted = !named.equals(named(entry.source(), ""));
    String name = session.dialect().names().fit(named.name());
    return mayBeRouted
        || session.dialect().names().tableIdentity(name).equals(entry.mirror().name());
  }

  private TableId named(TableId table, String topic) {
    return settings.get(SinkSettings.TARGET_TABLE, table).resolve(table, topic);
  }

  private Preview preview(TableId table, String topic) throws SQLException {
    return new Preview(session, new Source(table, topic, 0, topic), settings);
  }

  /** Each reading is a transaction of its own, and so sees the present. */
  private <T> T read(Reading<T> reading) {
    try {
      try {
        return reading.read();
      } finally {
        session.connection().rollback();
      }
    } catch (Outdated written) {
      throw new ConnectException(
          "A sink has just written to that mirror, so nothing was changed. Try again.");
    } catch (SQLException failure) {
      throw MirrorRows.failed(session.database(), failure);
    }
  }

  @Override
  public void close() {
    try {
      session.close();
    } catch (SQLException failure) {
      throw MirrorRows.failed(session.database(), failure);
    }
  }
}
