/**
 * Writes the SQL of MySQL's shadow table and triggers, compares it with what is installed, and
 * notices truncates, which fire no trigger.
 */
@NullMarked
package io.rowtide.source.engine.mysql.trigger;

import org.jspecify.annotations.NullMarked;
