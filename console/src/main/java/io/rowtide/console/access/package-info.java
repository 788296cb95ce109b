/**
 * Decides who may see and do what in the console. It signs people in by one-time links, checks
 * every request, and records what they did in an audit log.
 */
@NullMarked
package io.rowtide.console.access;

import org.jspecify.annotations.NullMarked;
