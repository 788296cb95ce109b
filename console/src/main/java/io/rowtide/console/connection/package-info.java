/**
 * Keeps the databases that the console has been given a login to. Connect does not reveal a
 * connector's secrets, so the console reads ledgers and tables with these logins.
 */
@NullMarked
package io.rowtide.console.connection;

import org.jspecify.annotations.NullMarked;
