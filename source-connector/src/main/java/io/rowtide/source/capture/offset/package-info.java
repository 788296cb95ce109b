/** What a source stores in Connect, and resumes from. */
@NullMarked
package io.rowtide.source.capture.offset;

import org.jspecify.annotations.NullMarked;
