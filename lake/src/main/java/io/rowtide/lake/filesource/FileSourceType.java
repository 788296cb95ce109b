package io.rowtide.lake.filesource;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.AllowedFolders;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.lake.objectstore.S3Settings;
import io.rowtide.lake.objectstore.StoreUrl;
import io.rowtide.source.method.extract.Extractor;
import io.rowtide.source.method.extract.ExtractorType;
import io.rowtide.source.method.query.QuerySettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Describes the file source to query capture. */
public final class FileSourceType implements ExtractorType {
  @Override
  public String engine() {
    return "file";
  }

  @Override
  public List<Setting<?>> settings() {
    return FileSourceSettings.ALL;
  }

  @Override
  public void check(Settings settings, TableId table, Problems problems) {
    StoreUrl url = settings.get(FileSourceSettings.URL);
    S3Settings.check(settings, problems);
    if (url.isFolder() && !AllowedFolders.contain(Path.of(url.path()))) {
      problems.add(
          FileSourceSettings.URL,
          "This worker may not read %s. %s.".formatted(url, AllowedFolders.REMEDY));
    }
    if (settings.get(FileSourceSettings.PATH, table).isEmpty()) {
      problems.add(
          FileSourceSettings.PATH,
          "Say which files %s has, as in %s=%s/*.csv."
              .formatted(
                  table, Settings.overrideKey(FileSourceSettings.PATH, table), table.name()));
    }
    if (settings
        .get(FileSourceSettings.DELIMITER, table)
        .equals(Optional.of(settings.get(FileSourceSettings.QUOTE, table)))) {
      problems.add(
          FileSourceSettings.QUOTE, "The quote and the delimiter are the same. Change one.");
    }
  }

  @Override
  public Extractor open(Settings settings) {
    return new FileExtractor(settings);
  }

  @Override
  public boolean keepsLoadedRows() {
    return true;
  }

  /** Files that arrive one after another bring newer versions of a row. */
  @Override
  public boolean lastRecordWins(QuerySettings.Mode mode) {
    return mode == QuerySettings.Mode.INCREMENTAL;
  }
}
