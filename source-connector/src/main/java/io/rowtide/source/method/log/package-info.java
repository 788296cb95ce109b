/**
 * Log capture, for any engine. It decides where to resume, emits the changes that the engine
 * decodes, and calls for a snapshot or a comparison when the log cannot tell the whole story.
 * Trigger capture runs on it too.
 */
@NullMarked
package io.rowtide.source.method.log;

import org.jspecify.annotations.NullMarked;
