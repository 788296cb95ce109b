package io.rowtide.lake.iceberg.catalog;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import java.util.UUID;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;
import org.apache.iceberg.encryption.EncryptionManager;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.metrics.MetricsReporter;
import org.jspecify.annotations.Nullable;

/**
 * A table as it was when it was loaded. A commit succeeds only if it is still so: Iceberg's own
 * retries would apply a stale task's changes to whatever had been committed since.
 */
public final class TableVersion {
  private static final MetricsReporter UNREPORTED = report -> {};
  private static final String FENCE = "rowtide.fence";

  private final TableId id;
  private final TableOperations operations;
  private final TableMetadata metadata;

  TableVersion(TableId id, TableOperations operations, TableMetadata metadata) {
    this.id = id;
    this.operations = operations;
    this.metadata = metadata;
  }

  public TableId id() {
    return id;
  }

  public TableMetadata metadata() {
    return metadata;
  }

  public Schema schema() {
    return metadata.schema();
  }

  /** For reading. */
  public Table table() {
    return new BaseTable(new Pinned(), id.toString(), UNREPORTED);
  }

  /** For work that is right on any version, and that Iceberg may so try again. */
  public Table latest() {
    return new BaseTable(operations, id.toString(), UNREPORTED);
  }

  /** Changes when the table is replaced or fenced, or its columns or key change. */
  public String fingerprint() {
    return metadata.uuid() + " " + metadata.currentSchemaId() + " " + metadata.property(FENCE, "");
  }

  /**
   * Makes every commit of the sink's that is under way a conflict, so that none of the files which
   * it has written can join the table. Returns false if another commit came first.
   */
  public boolean fence() {
    Transaction transaction = begin();
    addEmptySnapshot(transaction);
    transaction.updateProperties().set(FENCE, UUID.randomUUID().toString()).commit();
    return commit(transaction);
  }

  /**
   * How the name of each file begins that the sink writes for this table. A table that has been
   * renamed keeps its folder, which its successor then shares.
   */
  public String filePrefix() {
    return "rowtide-" + Digest.hex(12, metadata.uuid()) + "-";
  }

  /** A REST catalog lets a commit that adds no snapshot overwrite the properties of a later one. */
  public static void addEmptySnapshot(Transaction transaction) {
    transaction.newFastAppend().commit();
  }

  /** Throws if the store of the table's files does not answer. */
  public void reachFiles() {
    operations.io().newInputFile(metadata.metadataFileLocation()).exists();
  }

  public Transaction begin() {
    return Transactions.newTransaction(id.toString(), new Pinned(), UNREPORTED);
  }

  /**
   * Returns false, with nothing committed, if another commit came first. After an exception the
   * outcome is unknown.
   */
  public static boolean commit(Transaction transaction) {
    try {
      transaction.commitTransaction();
      return true;
    } catch (OvertakenException overtaken) {
      return false;
    }
  }

  private static final class OvertakenException extends RuntimeException
      implements CleanableFailure {
    private static final long serialVersionUID = 1;
  }

  private final class Pinned implements TableOperations {
    @Override
    public TableMetadata current() {
      return metadata;
    }

    @Override
    public TableMetadata refresh() {
      return metadata;
    }

    @Override
    @SuppressWarnings("UnusedException") // It is an outcome, which nobody sees as a failure.
    public void commit(TableMetadata base, TableMetadata next) {
      try {
        operations.commit(base, next);
      } catch (CommitFailedException | NoSuchTableException refused) {
        if (!hasLanded(next.currentSnapshot())) {
          throw new OvertakenException();
        }
      }
    }

    /** A client that has lost an answer may send its commit again, which then loses to itself. */
    private boolean hasLanded(@Nullable Snapshot added) {
      try {
        return added != null
            && metadata.snapshot(added.snapshotId()) == null
            && operations.refresh().snapshot(added.snapshotId()) != null;
      } catch (NoSuchTableException dropped) {
        return false;
      } catch (RuntimeException failure) {
        throw new CommitStateUnknownException(failure);
      }
    }

    @Override
    public FileIO io() {
      return operations.io();
    }

    @Override
    public EncryptionManager encryption() {
      return operations.encryption();
    }

    @Override
    public String metadataFileLocation(String name) {
      return operations.temp(metadata).metadataFileLocation(filePrefix() + name);
    }

    @Override
    public LocationProvider locationProvider() {
      return operations.temp(metadata).locationProvider();
    }

    @Override
    public TableOperations temp(TableMetadata uncommitted) {
      return new TableVersion(id, operations, uncommitted).new Pinned();
    }
  }
}
