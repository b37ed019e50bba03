"""What every other part uses: errors, options and arrays."""
