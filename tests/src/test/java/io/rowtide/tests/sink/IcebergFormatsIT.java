package io.rowtide.tests.sink;

import io.rowtide.tests.fixture.Lake;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("long")
@ParameterizedClass
@CsvSource({"FOLDER, 2", "FOLDER, 3", "S3, 2", "S3, 3"})
class IcebergFormatsIT extends IcebergStoreContract {
  IcebergFormatsIT(Lake.Storage storage, int format) {
    super(storage, format);
  }
}
