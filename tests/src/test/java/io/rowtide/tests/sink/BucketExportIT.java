package io.rowtide.tests.sink;

import org.junit.jupiter.api.Tag;

@Tag("long")
class BucketExportIT extends ExportCommitContract {
  @Override
  boolean onS3() {
    return true;
  }
}
