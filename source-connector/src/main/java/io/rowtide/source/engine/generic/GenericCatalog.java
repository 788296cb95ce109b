package io.rowtide.source.engine.generic;

import io.rowtide.core.change.TableId;
import io.rowtide.source.catalog.CatalogColumn;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.settings.SourceSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The chosen tables as they were last described. A file's are described again when it has changed.
 * A server's metadata can be slow, so that takes only a small share of the time.
 */
final class GenericCatalog {
  /**
   * One reading of the catalog.
   *
   * @param existing all that the user can see
   * @param refused why each of the other chosen tables cannot be described
   */
  record Reading(
      List<TableId> existing, List<DescribedRelation> chosen, Map<TableId, String> refused) {}

  private final DatabaseFlavor flavor;
  private final GenericSessions sessions;
  private final TableSelection selection;
  private final Set<TableId> disordered = new HashSet<>();
  private @Nullable Reading last;
  private Optional<String> stamp = Optional.empty();
  private long freshUntil;
  private boolean outdated;

  GenericCatalog(DatabaseFlavor flavor, GenericSessions sessions, TableSelection selection) {
    this.flavor = flavor;
    this.sessions = sessions;
    this.selection = selection;
  }

  Reading read() throws SQLException {
    long began = System.nanoTime();
    Optional<String> now = flavor.database.changeStamp();
    boolean fresh =
        flavor.database.isFile() ? now.isPresent() && now.equals(stamp) : began - freshUntil < 0;
    if (last != null && fresh && !outdated) {
      return last;
    }
    try {
      last = sessions.run(this::describeChosen);
    } catch (SQLException failure) {
      // Each read checks its own table's columns, and waits for the file by itself.
      if (last == null || !sessions.isBusyFile(failure)) {
        throw failure;
      }
      return last;
    }
    stamp = now;
    outdated = false;
    freshUntil = began + SourceSettings.SCAN_SHARE * (System.nanoTime() - began);
    return last;
  }

  private Reading describeChosen(Connection connection) throws SQLException {
    List<Relation> visible =
        flavor.relations(connection).stream()
            .filter(
                each -> each.origin() == Relation.Origin.TABLE || selection.takesView(each.id()))
            .toList();
    List<DescribedRelation> chosen = new ArrayList<>();
    Map<TableId, String> refused = new LinkedHashMap<>();
    for (Relation relation : visible) {
      try {
        if (selection.chooses(relation.id())) {
          chosen.add(describe(connection, relation));
        }
      } catch (SQLException failure) {
        if (flavor.database.isTransient(failure)) {
          throw failure;
        }
        GenericSessions.rollBack(connection);
        refused.put(relation.id(), flavor.database.describe(failure));
      }
    }
    return new Reading(visible.stream().map(Relation::id).toList(), chosen, refused);
  }

  DescribedRelation describe(Connection connection, Relation relation) throws SQLException {
    List<GenericColumn> columns = flavor.columns(connection, relation);
    flavor.learn(connection, relation);
    RelationKeys keys =
        relation.origin() == Relation.Origin.TABLE
            ? flavor.keys(connection, relation.id(), columns)
            : RelationKeys.NONE;
    return new DescribedRelation(relation, columns, keys, flavor.wantsIndexes());
  }

  /** Whether a failure to read it comes of its having other columns now, or being gone. */
  boolean hasChanged(DescribedRelation described) {
    boolean changed;
    try {
      changed =
          !sessions
              .run(connection -> flavor.columns(connection, described.relation()))
              .equals(described.columns());
    } catch (SQLException gone) {
      changed = true;
    }
    outdated |= changed;
    return changed;
  }

  void outdate() {
    outdated = true;
  }

  List<String> columnNames(TableId table) {
    return Stream.ofNullable(last)
        .flatMap(reading -> reading.chosen().stream())
        .filter(described -> described.id().equals(table))
        .flatMap(described -> CatalogColumn.names(described.columns()).stream())
        .toList();
  }

  boolean isOrderTrusted(TableId table) {
    return !disordered.contains(table);
  }

  void distrustOrder(TableId table) {
    disordered.add(table);
  }
}
