/**
 * Describes what holds a table or a connector up, as data: its kind, its table, its cause and its
 * remedies. A task records a fault, its connector shows it in Connect's status, and the command and
 * the console each word it for their own readers.
 */
@NullMarked
package io.rowtide.core.fault;

import org.jspecify.annotations.NullMarked;
