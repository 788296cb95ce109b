package io.rowtide.lake.iceberg.catalog;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.settings.TargetName;
import io.rowtide.sink.store.NamingRules;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.sql.Driver;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.jdbc.UncheckedSQLException;
import org.jspecify.annotations.Nullable;

/** A connection to a catalog. A folder's own catalog is made only by the first write. */
public final class LakeCatalog implements Closeable {
  /** How often a commit is tried that others keep overtaking. */
  public static final int MOST_TRIES = 20;

  private static final Pattern PLAIN_NAME = Pattern.compile("\\w[\\w-]{0,99}");

  private final CatalogConfig config;

  /** These read a table's metadata again only once it has changed. */
  private final Map<TableId, TableOperations> tables = new HashMap<>();

  private @Nullable Catalog catalog;

  public LakeCatalog(CatalogConfig config) {
    this.config = config;
    if (exists()) {
      open();
    }
  }

  public CatalogConfig config() {
    return config;
  }

  /** The table as it is now; null if there is none. */
  public @Nullable TableVersion load(TableId id) {
    TableOperations known = tables.remove(id);
    if (known != null) {
      try {
        return remember(id, known, known.refresh());
      } catch (NoSuchTableException | IllegalStateException replaced) {
        return load(id);
      }
    }
    try {
      return exists() ? remember(id, open().loadTable(identifier(id))) : null;
    } catch (NoSuchTableException | NoSuchNamespaceException absent) {
      return null;
    }
  }

  /** Makes a table, and its namespace if need be. Returns false if the table is there already. */
  public boolean create(TableId id, Schema schema, Map<String, String> properties) {
    Namespace namespace = Namespace.of(id.schema());
    try {
      if (open() instanceof SupportsNamespaces namespaces
          && !namespaces.namespaceExists(namespace)) {
        namespaces.createNamespace(namespace);
      }
    } catch (RuntimeException failure) {
      // Another task may have made it, which not every catalog reports as such.
      if (!((SupportsNamespaces) open()).namespaceExists(namespace)) {
        throw failure;
      }
    }
    try {
      remember(
          id,
          open()
              .buildTable(identifier(id), schema)
              .withLocation(locationOf(id))
              .withProperties(properties)
              .create());
      return true;
    } catch (AlreadyExistsException | CommitFailedException raced) {
      return false;
    }
  }

  /** Throws if the catalog or the files' store is down, as far as a ledger that was read shows. */
  public void ping() {
    tables.keySet().stream()
        .filter(id -> id.name().equals(NamingRules.LEDGER))
        .findAny()
        .map(this::load)
        .ifPresent(TableVersion::reachFiles);
  }

  /**
   * Commits on the latest version, until no other commit comes first. Returns false if the table
   * has gone, or is no longer one that the commit is meant for, or if others have kept overtaking
   * it.
   */
  public boolean commit(
      TableVersion first, Predicate<TableVersion> isMeant, Predicate<TableVersion> attempt) {
    TableVersion version = first;
    for (int tries = 0; tries < MOST_TRIES && version != null && isMeant.test(version); tries++) {
      if (attempt.test(version)) {
        return true;
      }
      backOff(tries);
      version = load(first.id());
    }
    return false;
  }

  /** Rivals that try again at once would keep meeting. */
  public static void backOff(int tries) {
    LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(1 + tries * 20_000_000L));
  }

  public List<String> namespaces() {
    return exists() && open() instanceof SupportsNamespaces namespaces
        ? namespaces.listNamespaces().stream().map(Namespace::toString).toList()
        : List.of();
  }

  @Override
  public void close() throws IOException {
    if (catalog instanceof Closeable closeable) {
      closeable.close();
    }
  }

  /** Null leaves it to the catalog. No name can lead out of the warehouse. */
  private @Nullable String locationOf(TableId id) {
    Optional<String> warehouse = config.ownWarehouse();
    if (warehouse.isEmpty()
        && Stream.of(id.schema(), id.name())
            .anyMatch(name -> name.matches("(?s)\\.+|.*[/\\\\#?].*"))) {
      throw new TableBlockedException(
          FaultKind.UNUSABLE_MIRROR,
          null,
          "The catalog would make a path of the name %s, in which / \\ # ? and a lone dot have a meaning."
              .formatted(id),
          Remedy.of(TargetName.another()));
    }
    return warehouse
        .map(root -> root + "/" + folder(id.schema()) + "/" + folder(id.name()))
        .orElse(null);
  }

  private static String folder(String name) {
    String plain = name.replaceAll("\\W", "_");
    return PLAIN_NAME.matcher(name).matches()
        ? name
        : plain.substring(0, Math.min(plain.length(), 80)) + "." + Digest.hex(8, name);
  }

  private TableVersion remember(TableId id, Table table) {
    TableOperations operations = ((HasTableOperations) table).operations();
    return remember(id, operations, operations.current());
  }

  private TableVersion remember(TableId id, TableOperations operations, TableMetadata metadata) {
    tables.put(id, operations);
    return new TableVersion(id, operations, metadata);
  }

  private boolean exists() {
    return catalog != null || config.sqliteFile().map(Files::exists).orElse(true);
  }

  private Catalog open() {
    if (catalog == null) {
      try {
        if (config.sqliteFile().isPresent()) {
          Files.createDirectories(config.sqliteFile().get().getParent());
        }
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
      reachBucket();
      // A worker's DriverManager knows only those of a plugin's drivers that have been loaded.
      ServiceLoader.load(Driver.class, LakeCatalog.class.getClassLoader()).stream()
          .filter(
              driver ->
                  config.properties().getOrDefault(CatalogProperties.URI, "").startsWith("jdbc:")
                      && !driver.type().getName().contains("duckdb"))
          .forEach(ServiceLoader.Provider::get);
      try {
        catalog = CatalogUtil.buildIcebergCatalog(config.name(), config.properties(), null);
      } catch (UncheckedSQLException raced) {
        // Of two clients that open a new JDBC catalog at once, one fails to add a column to it.
        catalog = CatalogUtil.buildIcebergCatalog(config.name(), config.properties(), null);
      }
    }
    return catalog;
  }

  /** Iceberg would try for a minute and a half to read a table's metadata with a wrong key. */
  private void reachBucket() {
    Map<String, String> properties = config.properties();
    String warehouse = properties.getOrDefault(CatalogProperties.WAREHOUSE_LOCATION, "");
    if (warehouse.startsWith("s3") && !"rest".equals(properties.get("type"))) {
      try (FileIO files = config.openFiles()) {
        files.newInputFile(warehouse.replaceFirst("/*$", "/") + NamingRules.LEDGER).exists();
      }
    }
  }

  private static TableIdentifier identifier(TableId id) {
    return TableIdentifier.of(Namespace.of(id.schema()), id.name());
  }
}
