/**
 * What a source's transforms and exclusions do to its tables. A transform sees only the records
 * that come; the source knows the catalog and has an offset, so it is the one to keep hidden
 * columns hidden.
 */
@NullMarked
package io.rowtide.source.capture.transform;

import org.jspecify.annotations.NullMarked;
