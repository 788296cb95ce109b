/**
 * Query capture, which needs only SELECT: its settings, their validation, and what it needs from an
 * engine.
 */
@NullMarked
package io.rowtide.source.method.query;

import org.jspecify.annotations.NullMarked;
