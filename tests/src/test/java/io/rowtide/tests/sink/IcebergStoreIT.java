package io.rowtide.tests.sink;

import io.rowtide.tests.fixture.Lake;

class IcebergStoreIT extends IcebergStoreContract {
  IcebergStoreIT() {
    super(Lake.Storage.FOLDER, 2);
  }
}
