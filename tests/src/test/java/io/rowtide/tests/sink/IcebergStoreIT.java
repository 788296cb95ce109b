package io.rowtide.tests.sink;

import io.rowtide.tests.fixture.Lake;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The long run has every storage, format and write mode, in {@link IcebergFormatsIT}. */
class IcebergStoreIT extends IcebergStoreContract {
  IcebergStoreIT() {
    super(Lake.Storage.FOLDER, 2);
  }

  @Override
  @ParameterizedTest
  @ValueSource(strings = "history")
  void aRandomHistoryEndsAsItsSourceDoesAndAsInMemory(String mode) {
    super.aRandomHistoryEndsAsItsSourceDoesAndAsInMemory(mode);
  }

  @Override
  @ParameterizedTest
  @ValueSource(strings = "mirror")
  void randomHistoriesEndAsTheUnionOfTheirSources(String mode) {
    super.randomHistoriesEndAsTheUnionOfTheirSources(mode);
  }
}
