package io.rowtide.tests.sink;

class FolderExportTest extends ExportCommitContract {
  @Override
  boolean onS3() {
    return false;
  }
}
