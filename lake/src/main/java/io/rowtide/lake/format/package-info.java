/** How rows lie in a file: as Parquet, CSV or JSON Lines. */
@NullMarked
package io.rowtide.lake.format;

import org.jspecify.annotations.NullMarked;
