package io.rowtide.tests.sink;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.store.MemoryStore;
import io.rowtide.sink.store.StoreFactory;
import java.util.List;

/** Shows that the sink needs nothing of a store but its interface: no JDBC, and no SQL. */
class MemoryStoreTest extends SharedMirrorContract {
  private static final TableId MIRROR = new TableId("memory", "notes");

  private final MemoryStore store = new MemoryStore();

  @Override
  StoreFactory stores() {
    return () -> store;
  }

  @Override
  List<String> rows(String columns) {
    return rowsOf(store, columns);
  }

  @Override
  void deleteRow(int id) {
    store.rows.get(MIRROR).removeIf(row -> row.get("id").equals(id));
  }

  @Override
  void dropMirror() {
    store.tables.remove(MIRROR);
    store.rows.remove(MIRROR);
  }
}
