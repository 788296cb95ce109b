package io.rowtide.source.method.extract;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.SourceEngine;
import io.rowtide.source.capture.index.IndexFile;
import io.rowtide.source.method.query.PolledSource;
import java.sql.SQLException;
import java.util.List;

/** Query capture of a source with no SQL. Validation reads a sample of each table. */
public record ExtractEngine(Settings settings, ExtractorType type)
    implements SourceEngine<PolledSource> {
  @Override
  public void validate(Problems problems) throws SQLException {
    IndexFile.checkFolder(settings, problems);
    try (PolledSource source = connect()) {
      source.catalog(settings, table -> List.of()).find(problems, true);
    }
  }

  @Override
  public PolledSource connect() {
    return new ExtractSource(settings, type);
  }

  @Override
  public Database database() {
    throw new IllegalStateException("only a source that has thrown a SQLException has a database");
  }
}
