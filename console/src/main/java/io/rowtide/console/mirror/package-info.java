/**
 * Serves the list of mirrors and each mirror's page, and carries out an editor's actions on a
 * mirror, such as pause, verify and delete.
 */
@NullMarked
package io.rowtide.console.mirror;

import org.jspecify.annotations.NullMarked;
