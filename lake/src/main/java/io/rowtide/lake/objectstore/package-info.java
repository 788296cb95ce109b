/** Whole files by their names, in a local folder or on S3, with the few atomic steps of both. */
@NullMarked
package io.rowtide.lake.objectstore;

import org.jspecify.annotations.NullMarked;
