/** The file source: finds the files of a table, and reads their records. */
@NullMarked
package io.rowtide.lake.filesource;

import org.jspecify.annotations.NullMarked;
